package io.secstream.compiler.internal.planner;

import io.secstream.api.Operation;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Splits a stream's fields, and its vertices' constants, into the families of one operation. */
public final class Families {
  /**
   * A field, whose {@code vertex} is empty, or that vertex's constant or field of its broadcast.
   */
  private record Member(String vertex, String name) {}

  private record Group(Set<Member> members, ValueType encoding) {}

  private final FieldTypes types;
  private final Map<Member, Group> groups = new HashMap<>();

  /**
   * Joins all that these vertices name together, directly or through others.
   *
   * @throws InvalidAppException if those that are named together have no common type
   */
  Families(FieldTypes types, Operation operation, List<LogicalVertex> vertices) {
    this.types = types;
    for (LogicalVertex vertex : vertices) {
      for (List<String> names : vertex.namedTogether(operation)) {
        names.forEach(name -> join(names.get(0), name, vertex));
      }
    }
  }

  /** A field that was named with no other is alone in its family. */
  Family of(String field) {
    Group group = groups.get(new Member("", field));
    return group == null
        ? new Family(types.stream(), List.of(field), types.of(field))
        : familyOf(group);
  }

  /** The family of a vertex's field or constant. Constants name only one that has no field. */
  Family of(LogicalVertex vertex, String name) {
    return familyOf(groupOf(vertex, name));
  }

  private Family familyOf(Group group) {
    boolean hasField = group.members().stream().anyMatch(member -> member.vertex().isEmpty());
    List<String> names =
        group.members().stream()
            .filter(member -> !hasField || member.vertex().isEmpty())
            .map(Member::name)
            .sorted()
            .toList();
    return new Family(types.stream(), names, group.encoding());
  }

  private Group groupOf(LogicalVertex vertex, String name) {
    Optional<Field> constant = vertex.outsider(name);
    Member member = new Member(constant.isPresent() ? vertex.name() : "", name);
    ValueType own = constant.map(ValueType::of).orElseGet(() -> types.of(name));
    return groups.getOrDefault(member, new Group(Set.of(member), own));
  }

  private void join(String first, String second, LogicalVertex vertex) {
    Group left = groupOf(vertex, first);
    Group right = groupOf(vertex, second);
    Optional<ValueType> encoding = widened(left.encoding(), right.encoding());
    if (encoding.isEmpty()) {
      throw new InvalidAppException(
          "vertex '" + vertex.name() + "' (" + vertex.className() + ")",
          ("@EncOperations names '%s' and '%s' together, but their values cannot be compared;"
                  + " declare them apart, or give them one type (enums need the same values)")
              .formatted(first, second));
    }
    Set<Member> members = new HashSet<>(left.members());
    members.addAll(right.members());
    Group joined = new Group(members, encoding.get());
    members.forEach(member -> groups.put(member, joined));
  }

  /** The type that holds the values of both, if there is one. */
  public static Optional<ValueType> widened(ValueType left, ValueType right) {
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
