package io.secstream.compiler.internal.planner;

import io.secstream.api.Operation;
import io.secstream.compiler.internal.logical.LogicalStream;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.schema.Sensitivity;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether the cloud can run a vertex. It looks at this vertex's own families. Those of all
 * cloud vertices can then be joined safely: for a comparison, each has only low members, only
 * public ones, or the device alone.
 */
final class VertexTier {
  private final LogicalVertex vertex;
  private final LogicalStream stream;
  private final FieldTypes types;

  private VertexTier(LogicalVertex vertex, LogicalStream stream, FieldTypes types) {
    this.vertex = vertex;
    this.stream = stream;
    this.types = types;
  }

  /** Why the vertex must run in the trusted tier, if it must. */
  static Optional<String> trustedReason(
      LogicalVertex vertex, LogicalStream stream, FieldTypes types) {
    VertexTier tier = new VertexTier(vertex, stream, types);
    return tier.secretBroadcast()
        .or(
            () ->
                vertex.namesUsed().stream()
                    .filter(name -> tier.sensitivityOf(name) != Sensitivity.NONE)
                    .flatMap(secret -> tier.obstacle(secret).stream())
                    .findFirst())
        .or(tier::sharedState);
  }

  private Optional<String> secretBroadcast() {
    return vertex.broadcastFields().stream()
        .filter(name -> sensitivityOf(name) != Sensitivity.NONE)
        .findFirst()
        .map(
            secret ->
                "its broadcast's '%s' is secret, and the cloud can hand only public rows to every key set; broadcast a stream whose time, keys and named fields have the sensitivity none"
                    .formatted(secret));
  }

  private Optional<String> obstacle(String secret) {
    return leak(secret, Operation.EQUALS, "compares", "which of its values are equal")
        .or(() -> leak(secret, Operation.COMPARE, "compares", "the order of its values"))
        .or(() -> leak(secret, Operation.MATCH, "matches", "which of its values match"))
        .or(() -> unordered(secret))
        .or(() -> sumsAndProducts(secret))
        .or(() -> constantWithoutKey(secret));
  }

  private Optional<String> leak(String secret, Operation operation, String verb, String fact) {
    if (!vertex.declares(operation, secret)) {
      return Optional.empty();
    }
    List<String> partners = vertex.partnersOf(secret, operation);
    if (sensitivityOf(secret) == Sensitivity.HIGH) {
      boolean byPseudonym =
          operation == Operation.EQUALS && stream.isDevice(secret) && partners.size() == 1;
      return byPseudonym
          ? Optional.empty()
          : Optional.of(
              "it %s '%s', which is high, so the cloud may not see %s; make it low, if the cloud may see this"
                  .formatted(verb, secret, fact));
    }
    return partners.stream()
        .filter(other -> sensitivityOf(other) == Sensitivity.NONE)
        .findFirst()
        .map(
            other ->
                "it %s the secret '%s' with the public '%s', which would reveal it; make both low"
                    .formatted(verb, secret, other));
  }

  private Optional<String> unordered(String secret) {
    if (!vertex.declares(Operation.COMPARE, secret)) {
      return Optional.empty();
    }
    try {
      Ranks.of(
          new Families(types, Operation.COMPARE, List.of(vertex)).of(vertex, secret).encoding());
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(
          "it compares '%s', and only times and numbers of up to 38 digits can be encrypted in their order; compare a number of a narrower range, derived with a formula if need be"
              .formatted(secret));
    }
  }

  private Optional<String> sumsAndProducts(String secret) {
    if (!vertex.declares(Operation.ADD, secret) || !vertex.declares(Operation.MULTIPLY, secret)) {
      return Optional.empty();
    }
    return Optional.of(
        ("it declares ADD and MULTIPLY for '%s', and no scheme multiplies a secret sum by a secret or adds secret"
                + " products; split it into two vertices with re-encryption between them, or declare only"
                + " ADD if each other factor is public")
            .formatted(secret));
  }

  /** A constant is encrypted in the form of a field's column. */
  private Optional<String> constantWithoutKey(String secret) {
    return Arrays.stream(Operation.values())
        .filter(operation -> operation != Operation.CARRY && vertex.declares(operation, secret))
        .filter(
            operation -> VertexPlanner.hostOf(vertex, secret, operation, stream.schema()).isEmpty())
        .findFirst()
        .map(
            operation ->
                "its constant '%s' is named with no secret field whose key it could share; name it with one in @EncOperations, or make it public"
                    .formatted(secret));
  }

  private Optional<String> sharedState() {
    if (!vertex.stateful()
        || vertex.hasCombiner()
        || vertex.keyFields().stream().anyMatch(stream::isDevice)) {
      return Optional.empty();
    }
    return Optional.of(
        "its state spans key sets, whose ciphertexts never meet; group it by the device field or"
            + " give it a SecCombiner to keep it in the cloud");
  }

  private Sensitivity sensitivityOf(String name) {
    return vertex.field(name, stream.schema()).sensitivity();
  }
}
