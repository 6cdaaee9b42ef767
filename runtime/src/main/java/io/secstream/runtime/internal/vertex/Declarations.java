package io.secstream.runtime.internal.vertex;

import io.secstream.api.VertexException;
import io.secstream.protocol.internal.plan.VertexCode;
import org.jspecify.annotations.Nullable;

/** Holds operations to what the vertex declared. A null input stands for a plain value. */
final class Declarations {
  private Declarations() {}

  /** Checks that both may take part in the operation together. */
  static void requireTogether(
      VertexCode.@Nullable Input left, VertexCode.@Nullable Input right, VertexCode.Use use) {
    if (left == null || right == null || left.field().equals(right.field())) {
      require(left == null ? right : left, use);
      return;
    }
    String family = left.families().get(use);
    String otherFamily = right.families().get(use);
    if (family != null && family.equals(otherFamily)) {
      return;
    }
    String annotation =
        "@EncOperations(field = {\"%s\", \"%s\"}, value = %s)"
            .formatted(left.field(), right.field(), use);
    if (family == null || otherFamily == null) {
      throw undeclared(family == null ? left : right, use, annotation);
    }
    throw new VertexException(
        "'%s' and '%s' have different keys; name them together in %s"
            .formatted(left.field(), right.field(), annotation));
  }

  static void require(VertexCode.@Nullable Input input, VertexCode.Use use) {
    if (input != null && !input.families().containsKey(use)) {
      throw undeclared(
          input, use, "@EncOperations(field = \"%s\", value = %s)".formatted(input.field(), use));
    }
  }

  /** A public factor needs no key, so either arithmetic allows it. Adding is the cheaper. */
  static void requireScalable(VertexCode.@Nullable Input input) {
    if (input != null
        && !input.families().containsKey(VertexCode.Use.MULTIPLY)
        && !input.families().containsKey(VertexCode.Use.ADD)) {
      require(input, input.secret() ? VertexCode.Use.ADD : VertexCode.Use.MULTIPLY);
    }
  }

  static boolean isSecret(VertexCode.@Nullable Input input) {
    return input != null && input.secret();
  }

  /** Whose declarations hold for a result of the two. A secret's say what its ciphertext can do. */
  static VertexCode.@Nullable Input ofResult(
      VertexCode.@Nullable Input left, VertexCode.@Nullable Input right) {
    return left == null || (isSecret(right) && !left.secret()) ? right : left;
  }

  private static VertexException undeclared(
      VertexCode.Input input, VertexCode.Use use, String annotation) {
    String detail = use == VertexCode.Use.MULTIPLY && input.secret() ? " by a secret" : "";
    return new VertexException(
        "'%s' is not declared for %s%s; add %s".formatted(input.field(), use, detail, annotation));
  }
}
