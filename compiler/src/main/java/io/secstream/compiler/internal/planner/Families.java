package io.secstream.compiler.internal.planner;

import io.secstream.api.Operation;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.protocol.internal.value.ValueType;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Splits a stream's fields into the families of one operation. */
final class Families {
  private final FieldTypes types;
  private final Map<String, Family> byMember = new HashMap<>();

  /**
   * Joins the fields that these vertices name together, directly or through other fields.
   *
   * @throws InvalidAppException if fields that are named together have no common type
   */
  Families(FieldTypes types, Operation operation, List<LogicalVertex> vertices) {
    this.types = types;
    for (LogicalVertex vertex : vertices) {
      for (List<String> fields : vertex.fieldsNamedTogether(operation)) {
        fields.forEach(field -> join(fields.get(0), field, vertex));
      }
    }
  }

  /** A field that was named with no other is alone in its family. */
  Family of(String field) {
    return byMember.getOrDefault(
        field, new Family(types.stream(), List.of(field), types.of(field)));
  }

  private void join(String first, String second, LogicalVertex vertex) {
    Family left = of(first);
    Family right = of(second);
    Optional<ValueType> encoding = widened(left.encoding(), right.encoding());
    if (encoding.isEmpty()) {
      throw new InvalidAppException(
          "vertex '" + vertex.name() + "' (" + vertex.className() + ")",
          ("@EncOperations names '%s' and '%s' together, but their values cannot be compared;"
                  + " declare them apart, or give them one type (enums need the same values)")
              .formatted(first, second));
    }
    List<String> members =
        Stream.concat(left.members().stream(), right.members().stream())
            .distinct()
            .sorted()
            .toList();
    Family joined = new Family(types.stream(), members, encoding.get());
    members.forEach(member -> byMember.put(member, joined));
  }

  private static Optional<ValueType> widened(ValueType left, ValueType right) {
    if (left instanceof ValueType.Numeric a && right instanceof ValueType.Numeric b) {
      int scale = Math.max(a.scale(), b.scale());
      BigInteger aFactor = BigInteger.TEN.pow(scale - a.scale());
      BigInteger bFactor = BigInteger.TEN.pow(scale - b.scale());
      return Optional.of(
          new ValueType.Numeric(
              scale,
              a.minUnscaled().multiply(aFactor).min(b.minUnscaled().multiply(bFactor)),
              a.maxUnscaled().multiply(aFactor).max(b.maxUnscaled().multiply(bFactor))));
    }
    if (left instanceof ValueType.Textual a && right instanceof ValueType.Textual b) {
      return Optional.of(new ValueType.Textual(Math.max(a.maxLengthBytes(), b.maxLengthBytes())));
    }
    if (left instanceof ValueType.Temporal a && right instanceof ValueType.Temporal b) {
      return Optional.of(new ValueType.Temporal(Math.min(a.earliestMillis(), b.earliestMillis())));
    }
    return left.equals(right) ? Optional.of(left) : Optional.empty();
  }
}
