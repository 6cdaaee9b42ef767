package io.secstream.history.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.internal.key.share.AfghEncryptor;
import io.secstream.crypto.internal.key.share.CapsuleKey;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.history.internal.form.PartForm;
import io.secstream.history.internal.form.ResultColumns;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.KeptRow;
import io.secstream.protocol.internal.wire.Part;
import io.secstream.protocol.internal.wire.ResultLayout;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * Encrypts results for one part, as history.proto describes. It needs the public key alone.
 * Thread-safe.
 */
public final class ResultCipher {
  /** Sizes are powers of two from here on, since the exact one would show how long text is. */
  private static final int SMALLEST_BYTES = 256;

  private final Part part;
  private final AfghEncryptor numbers;

  public ResultCipher(Part part) {
    this.part = part;
    this.numbers = new AfghEncryptor(PartForm.afghKeyOf(part), ResultColumns.RANGE);
  }

  /**
   * A number in units of the last of so many decimals, if it is a whole one that a sum can hold.
   */
  public static Optional<BigInteger> unitsOf(Value value, int scale) {
    return value instanceof Value.Decimal number
            && number.value().stripTrailingZeros().scale() <= scale
        ? Optional.of(number.value().setScale(scale).unscaledValue())
            .filter(units -> units.abs().bitLength() <= ResultColumns.VALUE_BITS)
        : Optional.empty();
  }

  /** The time by which history finds a result. A total over all time has the start of 1970. */
  public static long timeOf(KeptRow row) {
    return row.getWindowStartMillis() < ValueType.Temporal.YEAR_1_MILLIS
        ? 0
        : row.getWindowStartMillis();
  }

  public EncryptedReading encrypt(KeptRow row) {
    ResultLayout layout = part.getResults();
    long pane = timeOf(row) - Math.floorMod(timeOf(row), layout.getPaneMillis());
    CapsuleKey key = CapsuleKey.random(numbers.key());
    int needed = Math.max(SMALLEST_BYTES, Integer.BYTES + row.getSerializedSize());
    ByteBuffer padded = ByteBuffer.allocate(Integer.highestOneBit(needed - 1) << 1);
    padded.putInt(row.getSerializedSize()).put(row.toByteArray());
    EncryptedReading.Builder entry =
        EncryptedReading.newBuilder()
            .setKeySet(part.getKey())
            .setPaneStartMillis(pane)
            .addColumns(ByteString.copyFrom(key.capsule().toBytes()))
            .addColumns(
                ByteString.copyFrom(
                    new AesGcm(key.secret()).seal(padded.array(), associatedData(part, pane))));
    for (int i = 0; i < layout.getFieldsCount(); i++) {
      if (layout.getFields(i).getSummed()) {
        Value value = Literals.fromWire(row.getValues(i));
        BigInteger packed =
            value instanceof Value.Null
                ? BigInteger.ZERO
                : unitsOf(value, layout.getFields(i).getScale())
                    .orElseThrow()
                    .shiftLeft(ResultColumns.COUNT_BITS)
                    .add(BigInteger.ONE);
        entry.addColumns(ByteString.copyFrom(numbers.encrypt(packed).toBytes()));
      }
    }
    return entry.build();
  }

  static KeptRow unseal(Part part, EncryptedReading entry, SecretBytes secret) {
    byte[] padded =
        new AesGcm(secret)
            .open(
                entry.getColumns(ResultColumns.SEALED).toByteArray(),
                associatedData(part, entry.getPaneStartMillis()));
    int length = padded.length < Integer.BYTES ? -1 : ByteBuffer.wrap(padded).getInt();
    if (length < 0 || length > padded.length - Integer.BYTES) {
      throw new InvalidCiphertextException("a stored result has the wrong length");
    }
    KeptRow row =
        Format.KEPT_ROW.parse(
            Arrays.copyOfRange(padded, Integer.BYTES, Integer.BYTES + length),
            KeptRow.parser(),
            KeptRow::getVersion);
    if (row.getValuesCount() != part.getResults().getFieldsCount()) {
      throw new InvalidCiphertextException("a stored result has other columns than its part");
    }
    return row;
  }

  private static byte[] associatedData(Part part, long paneMillis) {
    byte[] shelf = part.getShelf().getBytes(UTF_8);
    return ByteBuffer.allocate(shelf.length + Long.BYTES).put(shelf).putLong(paneMillis).array();
  }
}
