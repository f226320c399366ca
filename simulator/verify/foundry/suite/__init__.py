"""Tests that use a shipped system as a GM and two players would, through its sheets, dialogs and cards."""
