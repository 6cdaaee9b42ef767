package io.secstream.device.internal;

import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.Value;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** The readings that will share an envelope, still in the clear. */
final class OpenEnvelope {
  private final DeviceContract contract;
  private final List<Value> first;
  private final long timeMillis;

  /** The integer of each packed column so far, by its place. */
  private final BigInteger[] integers;

  private int readings = 1;

  OpenEnvelope(DeviceContract contract, List<Value> reading, BigInteger[] integers) {
    this.contract = contract;
    this.first = reading;
    this.timeMillis = timeOf(reading);
    this.integers = integers;
  }

  /**
   * Takes in another of just one reading, unless they differ in pane, period or a single column.
   */
  boolean absorb(OpenEnvelope next) {
    if (next.paneStartMillis() != paneStartMillis() || next.dueMillis() != dueMillis()) {
      return false;
    }
    for (Column column : contract.columns()) {
      if (column instanceof Column.Single single
          && !Arrays.equals(plaintextOf(single), next.plaintextOf(single))) {
        return false;
      }
    }
    for (int place = 0; place < integers.length; place++) {
      if (contract.columns().get(place) instanceof Column.Packed packed) {
        int shift = packed.pack() > 1 ? readings * packed.readingBits() : 0;
        integers[place] = integers[place].add(next.integers[place].shiftLeft(shift));
      }
    }
    readings++;
    return true;
  }

  /** The end of its pane or period, whichever comes first. No later reading can join it. */
  long dueMillis() {
    long paneEnd = paneStartMillis() + contract.pane().toMillis();
    long period = contract.sharing().aggregateMillis();
    return period == 0
        ? paneEnd
        : Math.min(paneEnd, timeMillis - Math.floorMod(timeMillis, period) + period);
  }

  long paneStartMillis() {
    return contract.paneStartMillis(timeMillis);
  }

  int readings() {
    return readings;
  }

  /** The value of a single column's field, which all its readings have. */
  Value value(int field) {
    return first.get(field);
  }

  BigInteger integer(int place) {
    return integers[place];
  }

  private byte[] plaintextOf(Column.Single column) {
    return column.codec().encode(first.get(contract.indexOf(column.field())));
  }

  private long timeOf(List<Value> reading) {
    return ((Value.Time) reading.get(contract.indexOf(contract.timeField()))).epochMillis();
  }
}
