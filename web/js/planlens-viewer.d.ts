/** A plan in any form that planlens reads, or a saved report: as text, bytes or parsed JSON. */
export type PlanInput = string | Blob | ArrayBuffer | ArrayBufferView | object;

/** The options of the policy module. */
export interface PolicyOptions {
  /** The text of a `planlens.toml`, or several as layers, the organisation's first. */
  policy?: string | (string | { name: string; text: string })[];
  /** The repository's name, such as `acme/shop`, for rules and waivers that go by it. */
  repository?: string;
  /** The text of a baseline file. */
  baseline?: string;
  /** The lowest severity that blocks. */
  fail_on?: "error" | "warning" | "never";
  /** Waivers, each `RULE` or `RULE:PATTERN`. */
  allow?: string[];
  /** The date that waivers expire against, as `YYYY-MM-DD`. By default, today in UTC. */
  today?: string;
  /** Shows the values of a saved plan that planlens cannot tell to be harmless. */
  show_values?: boolean;
}

export type Verdict = "pass" | "blocked";

/** A pass is `clean` only if the plan was understood and has nothing above a note. */
export type Look = "clean" | "warnings" | "blocked";

/** An input that could not be opened. */
export interface InputError {
  source: string;
  code: string;
  message: string;
}

export interface PlanSummary {
  source: string;
  verdict: Verdict;
  look: Look;
  headline: string;
  counts: Record<"create" | "update" | "replace" | "delete" | "read" | "forget" | "moved" | "imported", number>;
}

/** The top of a report, which is small however large the plans are. */
export interface ReportSummary {
  verdict: Verdict;
  look: Look;
  plans: PlanSummary[];
}

export interface Finding {
  rule: string;
  severity: "error" | "warning" | "note";
  certainty: "certain" | "likely" | "possible";
  address: string;
  message: string;
  [field: string]: unknown;
}

export interface PlanReport extends PlanSummary {
  findings: Finding[];
  changes: { address: string; action: string; [field: string]: unknown }[];
  steps: { id: string; op: string; [field: string]: unknown }[];
  caveats: { code: string; message: string }[];
  [field: string]: unknown;
}

/** What `planlens check --format json` prints. */
export interface Report extends ReportSummary {
  format_version: string;
  planlens_version?: string;
  plans: PlanReport[];
  errors?: InputError[];
  notices?: string[];
}

export interface Selected {
  /** The `source` of the plan that the selection is in. */
  source: string;
  address: string;
  /** Set when a finding is selected. */
  rule?: string;
  /** Set when a step is selected. */
  step?: string;
  /** Set when an origin is selected. `address` is then that of its first change, or empty. */
  origin?: string;
  /** Set when an output is selected. `address` is then `output.NAME`. */
  output?: string;
  /** Set when the resource's drift is selected, and not its change. */
  drift?: true;
  /** Set when changes that are alike are selected: how many. `address` is then the first's. */
  alike?: number;
}

/** How far the latest request has come. `failed` means that no plan of it could be opened. */
export type Status = "empty" | "loading" | "shown" | "failed";

export interface PlanlensViewerElement extends HTMLElement {
  /** What to show. It takes precedence over the `src` attribute. */
  plan: PlanInput | PlanInput[] | null;
  /** The text of a `planlens.toml`, or options that may hold one. */
  policy: string | PolicyOptions | null;
  readonly status: Status;
  /** The whole report on show, made anew on each read. It is `null` unless the status is `shown`. */
  readonly report: Report | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "planlens-viewer": PlanlensViewerElement;
  }

  interface HTMLElementEventMap {
    "planlens-loading": CustomEvent<null>;
    "planlens-report": CustomEvent<ReportSummary>;
    "planlens-select": CustomEvent<Selected | null>;
    "planlens-error": CustomEvent<InputError[]>;
  }
}
