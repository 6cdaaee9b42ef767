package io.secstream.runtime.internal.vertex;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.api.VertexException;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.sums.Adder;
import io.secstream.runtime.internal.sums.KeySetAdders;
import io.secstream.runtime.internal.sums.ReadingColumns;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An immutable sum of packed columns. Adding two only records the wish: one ciphertext at a time
 * would leave the kernel's lanes idle, so the terms are handed over together when the sum settles.
 */
public final class SecretSum {
  /** Bounds the memory and the recursion depth of an unsettled sum. */
  private static final int MAX_PENDING_TERMS = 512;

  private final Origin origin;
  private final long added;
  private final long subtracted;
  private int pendingTerms = 1;

  // One of these three forms holds at a time.
  private @Nullable ReadingColumns reading;
  private @Nullable Pending pending;
  private Adder.@Nullable Total total;

  /** The column whose layout and key the sum has, under one key set. */
  public record Origin(KeySetAdders adders, int column, long maxTerms) {}

  private record Pending(SecretSum left, SecretSum right, boolean minus) {}

  private SecretSum(Origin origin, long added, long subtracted) {
    this.origin = origin;
    this.added = added;
    this.subtracted = subtracted;
  }

  /** One reading's column. */
  public static SecretSum of(Origin origin, ReadingColumns reading) {
    SecretSum sum = new SecretSum(origin, 1, 0);
    sum.reading = reading;
    return sum;
  }

  public static SecretSum fromWire(Origin origin, SumCell cell) {
    SecretSum sum = new SecretSum(origin, cell.getAdded(), cell.getSubtracted());
    sum.total = origin.adders().resume(cell);
    return sum;
  }

  SecretSum plus(SecretSum other) {
    return join(other, other.added, other.subtracted, false);
  }

  SecretSum minus(SecretSum other) {
    return join(other, other.subtracted, other.added, true);
  }

  SecretSum negated() {
    SecretSum zero = new SecretSum(origin, 0, 0);
    zero.total = newTotal();
    return zero.minus(this);
  }

  /** Queues the sum's terms with its adder, and lets go of them. */
  Adder.Total settle() {
    Adder.Total settled = total;
    if (settled == null) {
      settled = newTotal();
      addTo(settled, false);
      total = settled;
      reading = null;
      pending = null;
      pendingTerms = 1;
    }
    return settled;
  }

  SumCell toWire(Function<Adder.Total, ByteString> wire) {
    return SumCell.newBuilder()
        .setColumn(origin.column())
        .setKeySet(origin.adders().keySet())
        .setData(wire.apply(settle()))
        .setAdded(added)
        .setSubtracted(subtracted)
        .build();
  }

  private SecretSum join(SecretSum other, long moreAdded, long moreSubtracted, boolean minus) {
    Datum.requireSameKeySet(origin.adders().keySet(), other.origin.adders().keySet());
    if (moreAdded + moreSubtracted > origin.maxTerms() - added - subtracted) {
      throw new VertexException(
          "a sum would have more than "
              + origin.maxTerms()
              + " terms and could overflow; emit it and start a new one");
    }
    SecretSum sum = new SecretSum(origin, added + moreAdded, subtracted + moreSubtracted);
    sum.pending = new Pending(this, other, minus);
    sum.pendingTerms = pendingTerms + other.pendingTerms;
    if (sum.pendingTerms > MAX_PENDING_TERMS) {
      sum.settle();
    }
    return sum;
  }

  private void addTo(Adder.Total target, boolean negate) {
    if (pending != null) {
      Pending parts = pending;
      parts.left().addTo(target, negate);
      parts.right().addTo(target, negate != parts.minus());
    } else if (reading != null && negate) {
      target.subtract(reading, origin.column());
    } else if (reading != null) {
      target.add(reading, origin.column());
    } else if (negate) {
      target.subtract(requireNonNull(total));
    } else {
      target.add(requireNonNull(total));
    }
  }

  private Adder.Total newTotal() {
    return origin.adders().forColumn(origin.column()).newTotal();
  }
}
