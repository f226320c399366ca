"""An interpreter for Roll20's chat macros: calls, queries, inline rolls and templates."""
