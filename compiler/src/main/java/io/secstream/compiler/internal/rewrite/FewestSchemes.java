package io.secstream.compiler.internal.rewrite;

import io.secstream.protocol.internal.plan.Scheme;
import java.util.Set;

/**
 * A scheme that reveals more does all that one revealing less does: ore compares for equality, and
 * ore or det can be carried. So a low field that must be sent under the one is not also sent under
 * the other. No field gets a scheme that no use of it asks for.
 */
public record FewestSchemes(Set<String> ordered, Set<String> compared, RewriteLog.Notes notes) {
  public static final String NAME = "fewest-schemes";

  /** The scheme that serves a low field's use, which by itself would need {@code least}. */
  public Scheme serving(String field, Scheme least) {
    Scheme scheme =
        ordered.contains(field) ? Scheme.ORE : compared.contains(field) ? Scheme.DET : least;
    if (scheme != least) {
      notes.add(
          NAME,
          "%s is sent under %s, so it needs no %s".formatted(field, scheme.label(), least.label()));
    }
    return scheme;
  }
}
