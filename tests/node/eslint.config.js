import js from "@eslint/js";

const FOUNDRY = "Actor CONFIG CONST ChatMessage Hooks Item Macro Roll canvas console foundry fromUuidSync game ui";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: Object.fromEntries(FOUNDRY.split(" ").map((name) => [name, "readonly"])) },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      // Rules and hooks have fixed signatures.
      "no-unused-vars": ["error", { args: "none" }],
    },
  },
];
