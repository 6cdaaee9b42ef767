package io.secstream.history.internal.form;

import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.share.AfghCiphertext;
import io.secstream.crypto.internal.share.AfghPublicKey;
import io.secstream.crypto.internal.share.SumRange;
import io.secstream.runtime.internal.sums.Adder;
import io.secstream.runtime.internal.sums.ReadingColumns;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds the AFGH columns of kept results. */
record AfghAdder(AfghPublicKey key, SumRange range) implements Adder {
  @Override
  public boolean accepts(byte[] buffer, int offset, int length) {
    try {
      var unused = parse(buffer, offset, length);
      return true;
    } catch (InvalidCiphertextException e) {
      return false;
    }
  }

  @Override
  public Total newTotal() {
    return new Sum();
  }

  @Override
  public Total resume(byte[] sum) {
    Sum total = new Sum();
    total.take(parse(sum, 0, sum.length));
    return total;
  }

  /** A total of nothing has no bytes. */
  @Override
  public List<byte[]> read(List<Total> totals) {
    return totals.stream()
        .map(total -> Sum.of(total).map(AfghCiphertext::toBytes).orElse(new byte[0]))
        .toList();
  }

  AfghCiphertext parse(byte[] buffer, int offset, int length) {
    return AfghCiphertext.parse(key, range, Arrays.copyOfRange(buffer, offset, offset + length));
  }

  private final class Sum implements Total {
    private @Nullable AfghCiphertext value;

    static Optional<AfghCiphertext> of(Total total) {
      return Optional.ofNullable(((Sum) total).value);
    }

    @Override
    public Adder adder() {
      return AfghAdder.this;
    }

    @Override
    public void add(ReadingColumns reading, int column) {
      take(columnOf(reading, column));
    }

    @Override
    public void add(Total other) {
      of(other).ifPresent(this::take);
    }

    @Override
    public void subtract(ReadingColumns reading, int column) {
      take(columnOf(reading, column).negated());
    }

    @Override
    public void subtract(Total other) {
      of(other).map(AfghCiphertext::negated).ifPresent(this::take);
    }

    private AfghCiphertext columnOf(ReadingColumns reading, int column) {
      return parse(reading.buffer(), reading.columnStart(column), reading.columnLength(column));
    }

    private void take(AfghCiphertext term) {
      value = value == null ? term : value.plus(term);
    }
  }
}
