import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import type { ReportSummary, Selected } from "planlens/viewer";
import { PlanViewer } from "./PlanViewer";

function Review() {
  const [plan, setPlan] = useState<Blob>();
  const [waived, setWaived] = useState(false);
  const [summary, setSummary] = useState<ReportSummary>();
  const [selected, setSelected] = useState<Selected | null>(null);

  useEffect(() => {
    fetch("/launch-config-in-use.json")
      .then((response) => response.blob())
      .then(setPlan);
  }, []);

  return (
    <>
      <p>
        Verdict: <output id="verdict">{summary?.verdict}</output>. Selected:{" "}
        <output id="selected">{selected?.address ?? "nothing"}</output>.{" "}
        <label>
          <input type="checkbox" checked={waived} onChange={() => setWaived(!waived)} /> Waive in-use-delete
        </label>
      </p>
      <PlanViewer
        plan={plan}
        policy={waived ? { allow: ["in-use-delete"] } : null}
        onLoading={() => setSummary(undefined)}
        onReport={setSummary}
        onSelect={setSelected}
      />
    </>
  );
}

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <Review />
  </StrictMode>,
);
