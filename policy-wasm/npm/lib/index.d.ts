import type { Comparison } from "./comparison.js";
import type { ErrorCode, Report, Verdict } from "./report.js";

export type { ChangeDifference, Comparison, FindingDifference, Outcome, PlanComparison } from "./comparison.js";
export type { Change, ErrorCode, Finding, Origin, Plan as PlanReport, Report, Step, Verdict } from "./report.js";

/** A plan in any form that planlens reads: as text, bytes, a `Blob` or parsed JSON. */
export type Plan = string | ArrayBuffer | ArrayBufferView | object;

/** The command's output formats. Here `html` is the static page. */
export type Format =
  | "text"
  | "json"
  | "markdown"
  | "html"
  | "github"
  | "sarif"
  | "gitlab"
  | "gitlab-terraform"
  | "junit"
  | "atlantis"
  | "baseline";

/** Each file's text by its path from the root module's folder, such as `main.tf` or `../modules/app/main.tf`. */
export type Files = Record<string, string>;

export interface CheckOptions {
  /** The plan's name in the report and for waivers. By default, `plan`. */
  source?: string;
  /** The text of a `planlens.toml`, or several as layers, the organisation's first. No file is read. */
  policy?: string | (string | { name: string; text: string })[];
  /** The repository's name, such as `acme/shop`, for rules and waivers that go by it. */
  repository?: string;
  /** The text of a baseline file. */
  baseline?: string;
  /** The lowest severity that blocks. It overrides the policy's. */
  fail_on?: "error" | "warning" | "never";
  /** Waivers for this call, each `RULE` or `RULE:PATTERN`. */
  allow?: string[];
  /** The date that waivers expire against, as `YYYY-MM-DD`. By default, today in UTC. */
  today?: string;
  /** Shows unchanged values, and those of a saved plan that are not known to be harmless. */
  show_values?: boolean;
  /** What the plan's apply printed, as text or with `-json`. The report then has a `recovery`. */
  log?: string;
  /** The log's name in the report. */
  log_source?: string;
  /** The root module as it was planned, with its variable files. A saved plan holds all but those. */
  files?: Files;
  /** The root module before the change, which makes the report's origins certain. It needs no downloaded modules. */
  base?: Files;
}

export interface RenderOptions extends CheckOptions {
  /** The root module's folder in the repository, for annotations. */
  root?: string;
  /** The file to annotate when a finding's line is not known. */
  anchor?: string;
  /** The size limit for Markdown. By default, what a GitHub comment holds. */
  max_bytes?: number;
}

/** The policy decides only which findings are listed. */
export interface CompareOptions extends Omit<CheckOptions, "source" | "files" | "base"> {
  /** Compares only addresses and actions. */
  shape?: boolean;
  /** The size limit for Markdown. */
  max_bytes?: number;
}

/** The plan could not be analysed, or the options are wrong. A blocked plan is not an error. */
export class PlanlensError extends Error {
  constructor(code: ErrorCode, message: string, options?: { cause?: unknown });
  readonly code: ErrorCode;
}

/** Gives the report that `planlens check --format json` prints, or rejects with a {@link PlanlensError}. */
export function check(plan: Plan, options?: CheckOptions): Promise<Report>;

/** Gives what `planlens check --format FORMAT` prints, or rejects with a {@link PlanlensError}. */
export function render(
  plan: Plan,
  format: Format,
  options?: RenderOptions,
): Promise<{ verdict: Verdict; text: string }>;

/** Gives what `planlens compare --format json` prints. Either side may also be a {@link Report}. */
export function compare(reviewed: Plan, current: Plan, options?: CompareOptions): Promise<Comparison>;

/** Gives what `planlens compare --format FORMAT` prints, and its exit code. */
export function renderComparison(
  reviewed: Plan,
  current: Plan,
  format: "text" | "json" | "markdown",
  options?: CompareOptions,
): Promise<{ code: 0 | 1 | 2; text: string }>;
