package io.secstream.compiler.internal.planner;

import io.secstream.protocol.internal.plan.Slot;

/** Gives the place, in one stream's or table's contract, of a column for each use of a field. */
interface QueryColumns {
  /** A slot of a packed column. */
  record SlotPlace(int column, int slot) {}

  /** For a value that the cloud only passes on. */
  int carried(String field);

  /** For a value that the cloud groups by, joins on or tests for equality. */
  int compared(String field);

  int ordered(String field);

  int searched(String field, String delimiter);

  SlotPlace totalled(Slot slot);
}
