package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Sharing;
import io.secstream.schema.StreamSchema;

/** Lets readings share an envelope only where nothing needs any of them alone. */
final class SharingCheck {
  private SharingCheck() {}

  static void require(StreamSchema stream, Scheme additive, PlanParts parts) {
    Sharing sharing = Sharing.of(stream);
    if (!sharing.shares()) {
      return;
    }
    String option = sharing.pack() > 1 ? "pack" : "aggregate";
    if (additive == Scheme.EC_ELGAMAL) {
      throw new InvalidAppException(
          "stream '" + stream.name() + "'",
          "'%s' does not work under ec-elgamal, whose ciphertexts hold one reading; use --additive paillier or sahe, or leave '%s' out"
              .formatted(option, option));
    }
    for (Operator reader : parts.cloud()) {
      if (reader.stream().equals(stream.name()) && !(reader instanceof Operator.PartialSums)) {
        throw refusal(reader, option, parts);
      }
    }
  }

  private static InvalidAppException refusal(Operator reader, String option, PlanParts parts) {
    Operator node =
        parts.trusted().stream()
            .filter(
                trusted ->
                    trusted.vertexCode().isPresent()
                        ? trusted.name().equals(reader.name())
                        : trusted.gathers().stream()
                            .anyMatch(gather -> gather.feed().equals(reader.name())))
            .findFirst()
            .orElseThrow();
    // Only the earlier form of an upgraded query has such a name.
    int mark = node.name().indexOf('@');
    if (mark >= 0) {
      return new InvalidAppException(
          "query '" + node.name().substring(0, mark) + "'",
          "its earlier form needs each reading until its last window is final; upgrade without '%s' first, and add that afterwards"
              .formatted(option));
    }
    boolean isVertex = node.vertexCode().isPresent();
    String reason = isVertex ? null : parts.trustedReasons().get(node.name());
    return new InvalidAppException(
        (isVertex ? "vertex '" : "query '") + node.name() + "'",
        "stream '%s' has '%s', which allows only sums in the cloud; leave '%s' out, or change this %s, which needs each reading%s"
            .formatted(
                reader.stream(),
                option,
                option,
                isVertex ? "vertex" : "query",
                reason == null ? "" : ": " + reason));
  }
}
