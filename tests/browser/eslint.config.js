import js from "@eslint/js";
import globals from "globals";

// Paths count from the repository's root, where `npm run lint` starts ESLint.
export default [
  // A run of the tests leaves files there, some of them faulty on purpose.
  { ignores: ["**/test-results/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["static/**/*.js"],
    // The syntax of the oldest browsers that the page takes. `floor/lint.js` holds the rest.
    languageOptions: { ecmaVersion: 2023, globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text is never markup.",
        })),
      ],
    },
  },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["worlds/**/*.js", "tests/data/*.js"],
    languageOptions: {
      globals: {
        Critter: false,
        Direction: false,
        Action: false,
        Attack: false,
        Neighbor: false,
        Color: false,
        console: false,
      },
    },
    // The game finds a species' class by itself, and a starter shows arguments that it does not use yet.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z][a-z]", args: "none" }] },
  },
  {
    files: ["worlds/models/*.js", "tests/data/models/*.js"],
    languageOptions: { globals: { Model: false, Agent: false, Random: false } },
  },
];
