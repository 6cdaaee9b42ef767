package io.secstream.compiler.internal;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.compiler.internal.rewrite.RewriteLog;
import io.secstream.protocol.internal.plan.DeviceContract;

/** A plan in few enough lines to be reviewed by eye. */
final class PlanSketch {
  private PlanSketch() {}

  static String of(SecTopology topology, Compilation compilation) {
    StringBuilder sketch = new StringBuilder();
    Explanation explanation = compilation.explanation();
    topology.queries().forEach(query -> line(sketch, "query", query.name() + ": " + query.sql()));
    sketch.append('\n');
    for (DeviceContract contract : compilation.plan().contracts()) {
      contract.columns().forEach(column -> line(sketch, "column", Apps.notation(column)));
    }
    explanation
        .derived()
        .forEach(value -> line(sketch, "derived", value.name() + " = " + value.sql()));
    for (Explanation.OperatorEntry operator : explanation.operators()) {
      if (!operator.inputs().isEmpty()) {
        operator
            .does()
            .forEach(step -> line(sketch, operator.tier(), operator.name() + " " + step));
      }
    }
    for (RewriteLog.Entry entry : explanation.rewrites()) {
      line(
          sketch,
          "rewrite",
          "%s in %s: %s".formatted(entry.rewrite(), entry.subject(), entry.change()));
    }
    return sketch.toString();
  }

  private static void line(StringBuilder sketch, String label, String text) {
    sketch
        .append("%-8s%s".formatted(label, text.replace(Apps.HOURLY, "FROM <hours>")))
        .append('\n');
  }
}
