import { createElement, useEffect, useRef } from "react";
import "planlens/viewer";
import type { PlanlensViewerElement, ReportSummary, Selected } from "planlens/viewer";

interface Props {
  src?: string;
  theme?: "light" | "dark";
  plan?: PlanlensViewerElement["plan"];
  policy?: PlanlensViewerElement["policy"];
  /** The last report no longer holds. */
  onLoading?: () => void;
  onReport?: (summary: ReportSummary) => void;
  onSelect?: (selected: Selected | null) => void;
}

/** Sets properties and listeners through a ref, since React 18 would turn them into attributes. */
export function PlanViewer({ src, theme, plan = null, policy = null, onLoading, onReport, onSelect }: Props) {
  const ref = useRef<PlanlensViewerElement>(null);

  // Apart, since setting a plan asks for it again.
  useEffect(() => {
    if (ref.current) ref.current.policy = policy;
  }, [policy]);
  useEffect(() => {
    if (ref.current) ref.current.plan = plan;
  }, [plan]);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    ref.current?.addEventListener("planlens-loading", () => onLoading?.(), { signal });
    ref.current?.addEventListener("planlens-report", (event) => onReport?.(event.detail), { signal });
    ref.current?.addEventListener("planlens-select", (event) => onSelect?.(event.detail), { signal });
    return () => listening.abort();
  }, [onLoading, onReport, onSelect]);

  return createElement("planlens-viewer", { ref, src, theme });
}
