// What an exported system adds to Foundry, for `tsc --checkJs`. Its id is `checked`.

declare module "fvtt-types/configuration" {
  interface AssumeHookRan {
    ready: never;
  }
  interface DataModelConfig {
    Actor: { character: any; npc: any };
  }
  interface SettingConfig {
    "checked.scene": Record<string, any>;
    "checked.dataVersion": string;
    "checked.rulesVersion": string;
    "checked.unsaved": string;
  }
  interface FlagConfig {
    Combatant: { checked: Record<string, any> };
    ChatMessage: { checked: { card: string; report: string } };
    Actor: { checked: { selfTest: boolean } };
    Scene: { checked: { selfTest: boolean } };
    Combat: { checked: Record<string, any> };
  }
}

declare global {
  namespace CONFIG {
    interface Queries {
      "checked.card": (request: any) => Promise<string | null>;
      "checked.roll": (request: any) => Promise<any>;
    }
  }
}

export {};
