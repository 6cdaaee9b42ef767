package io.secstream.compiler.internal.planner;

import io.secstream.protocol.internal.plan.Slot;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** All that queries ask of one stream or table. It is noted first, since it decides the columns. */
final class Needs implements QueryColumns {
  final Set<String> compared = new HashSet<>();
  final Set<String> ordered = new HashSet<>();
  final Set<Slot> slots = new LinkedHashSet<>();

  @Override
  public int carried(String field) {
    return 0;
  }

  @Override
  public int compared(String field) {
    compared.add(field);
    return 0;
  }

  @Override
  public int ordered(String field) {
    ordered.add(field);
    return 0;
  }

  @Override
  public int searched(String field, String delimiter) {
    return 0;
  }

  @Override
  public SlotPlace totalled(Slot slot) {
    slots.add(slot);
    return new SlotPlace(0, 0);
  }
}
