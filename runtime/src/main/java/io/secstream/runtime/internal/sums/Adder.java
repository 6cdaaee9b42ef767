package io.secstream.runtime.internal.sums;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds packed columns under one key without reading them. It belongs to one thread. */
public interface Adder {
  /** Whether the bytes have the form of a column. Only such may be given to a {@link Total}. */
  boolean accepts(byte[] buffer, int offset, int length);

  Total newTotal();

  /**
   * A total that starts from what {@link #read} gave.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if it cannot have given that
   */
  Total resume(byte[] sum);

  /** The wire form of this adder's totals. Reading many at once costs less. */
  List<byte[]> read(List<Total> totals);

  /** A running sum, at first zero. The work may be put off until it is read. */
  interface Total {
    Adder adder();

    void add(ReadingColumns reading, int column);

    void add(Total other);

    void subtract(ReadingColumns reading, int column);

    void subtract(Total other);

    /** Whether it has grown so large that it had better be sent, and another begun. */
    default boolean isBulky() {
      return false;
    }
  }

  /** Gives any total's wire form. Those listed are read beforehand, each adder's all at once. */
  static Function<Total, ByteString> readAll(Stream<Total> totals) {
    Map<Total, ByteString> wire = new HashMap<>();
    totals
        .distinct()
        .collect(Collectors.groupingBy(Total::adder))
        .forEach(
            (adder, own) -> {
              Iterator<byte[]> bytes = adder.read(own).iterator();
              own.forEach(total -> wire.put(total, UnsafeByteOperations.unsafeWrap(bytes.next())));
            });
    return total ->
        wire.computeIfAbsent(
            total, absent -> ByteString.copyFrom(absent.adder().read(List.of(absent)).get(0)));
  }
}
