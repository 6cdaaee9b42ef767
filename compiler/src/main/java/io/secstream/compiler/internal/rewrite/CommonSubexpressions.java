package io.secstream.compiler.internal.rewrite;

import io.secstream.protocol.internal.plan.Operator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Two cloud operators that differ only in name are one, whose records are decrypted once for all
 * the queries that read them. Within a query, equal measures and derived values are one by
 * construction.
 */
public final class CommonSubexpressions {
  public static final String NAME = "common-subexpressions";

  private final Map<Operator, Operator> byWork = new LinkedHashMap<>();

  /** The name of the operator that does the work; the given one if it is the first to. */
  public String share(String name, Function<String, Operator> work, RewriteLog.Notes notes) {
    String first = byWork.computeIfAbsent(work.apply(""), absent -> work.apply(name)).name();
    if (!first.equals(name)) {
      notes.add(NAME, "the cloud's work for '%s' serves it too".formatted(first));
    }
    return first;
  }

  /** Adds an operator that no other query is to share, and returns its name. */
  public String keepApart(Operator operator) {
    byWork.put(operator, operator);
    return operator.name();
  }

  public List<Operator> operators() {
    return List.copyOf(byWork.values());
  }
}
