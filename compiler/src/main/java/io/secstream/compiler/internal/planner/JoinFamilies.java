package io.secstream.compiler.internal.planner;

import static java.util.stream.Collectors.joining;

import io.secstream.protocol.internal.value.ValueType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The fields that the cloud joins on. Those that can meet share a key and an encoding. */
final class JoinFamilies {
  /** A field of a stream or table. */
  record Member(String sheet, String field) {}

  /** The name of a family's key, and the type that holds all of its members' values. */
  record Shared(Set<Member> members, ValueType encoding) {
    String name() {
      return members.stream()
          .map(member -> Family.nameOf(member.sheet(), List.of(member.field())))
          .sorted()
          .collect(joining("="));
    }
  }

  private final Map<Member, Shared> families = new HashMap<>();

  /** The two types must have a common one. */
  void join(Member first, ValueType firstType, Member second, ValueType secondType) {
    Shared left = families.getOrDefault(first, new Shared(Set.of(first), firstType));
    Shared right = families.getOrDefault(second, new Shared(Set.of(second), secondType));
    Set<Member> members = new HashSet<>(left.members());
    members.addAll(right.members());
    Shared both =
        new Shared(members, Families.widened(left.encoding(), right.encoding()).orElseThrow());
    members.forEach(member -> families.put(member, both));
  }

  Optional<Shared> of(String sheet, String field) {
    return Optional.ofNullable(families.get(new Member(sheet, field)));
  }
}
