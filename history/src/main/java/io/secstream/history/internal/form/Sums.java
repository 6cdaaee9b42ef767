package io.secstream.history.internal.form;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.Series;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.RollUp;
import io.secstream.runtime.internal.sums.Adder;
import io.secstream.runtime.internal.sums.ReadingColumns;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A count of entries, and the encrypted totals of some of their columns. */
public final class Sums {
  private final PartForm form;
  private final List<Integer> places;
  private final List<Adder.Total> totals;
  private long entries;
  private boolean lost;

  public Sums(PartForm form, List<Integer> places) {
    this.form = form;
    this.places = places;
    this.totals = places.stream().map(place -> form.adder(place).newTotal()).toList();
  }

  public long entries() {
    return entries;
  }

  /** Whether the totals stand for all that is counted, and can be decrypted. */
  public boolean isWhole() {
    return !lost && entries <= form.maxTerms() && totals.stream().noneMatch(Adder.Total::isBulky);
  }

  /** Whether so many more entries should go into other sums. */
  public boolean isFullFor(long more) {
    return more > form.maxTerms() - entries || totals.stream().anyMatch(Adder.Total::isBulky);
  }

  /** The entry must be one that the form {@linkplain PartForm#canAdd can add}. */
  public void add(EncryptedReading entry) {
    entries++;
    for (int i = 0; i < places.size(); i++) {
      totals.get(i).add(new OneColumn(entry, places.get(i)), places.get(i));
    }
  }

  /** Counts entries whose columns are not to be had. */
  public void addUnsummed(long count) {
    entries += count;
    lost = true;
  }

  /** Adds a roll-up, which has a total for every summed column. A damaged one is counted alone. */
  public void add(long count, RollUp stored) {
    List<Integer> all = form.summed();
    if (stored.getSumsCount() != all.size()) {
      addUnsummed(count);
      return;
    }
    try {
      for (int i = 0; i < places.size(); i++) {
        Adder.Total total = totals.get(i);
        total.add(total.adder().resume(stored.getSums(all.indexOf(places.get(i))).toByteArray()));
      }
      entries += count;
    } catch (InvalidCiphertextException e) {
      addUnsummed(count);
    }
  }

  public void add(Sums other) {
    combine(other, 1, Adder.Total::add);
  }

  public void subtract(Sums other) {
    combine(other, -1, Adder.Total::subtract);
  }

  /** Gives the totals of any of these. Reading many at once costs less. */
  public static Function<Sums, List<ByteString>> readAll(Collection<Sums> all) {
    Function<Adder.Total, ByteString> wire =
        Adder.readAll(all.stream().flatMap(sums -> sums.totals.stream()));
    return sums -> sums.totals.stream().map(wire).toList();
  }

  /** Whether a term is missing from the totals. */
  public boolean hasLostTerms() {
    return lost;
  }

  private void combine(Sums other, int sign, BiConsumer<Adder.Total, Adder.Total> operation) {
    entries += sign * other.entries;
    lost |= other.lost;
    for (int i = 0; i < totals.size(); i++) {
      operation.accept(totals.get(i), other.totals.get(i));
    }
  }

  private static final class OneColumn implements ReadingColumns {
    private final EncryptedReading entry;
    private final byte[] bytes;

    OneColumn(EncryptedReading entry, int place) {
      this.entry = entry;
      this.bytes = entry.getColumns(place).toByteArray();
    }

    @Override
    public byte[] buffer() {
      return bytes;
    }

    @Override
    public int columnStart(int column) {
      return 0;
    }

    @Override
    public int columnLength(int column) {
      return bytes.length;
    }

    @Override
    public Series series(int column) {
      return new Series(
          entry.getDevice().toByteArray(),
          PackedForms.saheSession(entry.getBoot().toByteArray(), 0, column));
    }

    @Override
    public long sequence() {
      return entry.getSequence();
    }
  }
}
