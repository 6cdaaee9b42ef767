package io.secstream.protocol.internal.codec;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.TableEdition;

/** The records of a stream's topic. */
public final class Envelopes {
  public static final int PSEUDONYM_BYTES = 16;
  public static final int BOOT_BYTES = 16;

  /** What envelopes name as their key set when encryption is off. */
  public static final long NO_KEY_SET = 0;

  private Envelopes() {}

  public static byte[] reading(EncryptedReading.Builder reading) {
    return envelope().setReading(reading).build().toByteArray();
  }

  /** Says that all readings before this time have been sent. */
  public static byte[] watermark(long epochMillis) {
    return mark(Mark.newBuilder().setWatermarkMillis(epochMillis));
  }

  /** Moves the watermark to the broker's clock, less the stream's lateness. */
  public static byte[] tick() {
    return mark(Mark.newBuilder().setTick(true));
  }

  public static byte[] end() {
    return mark(Mark.newBuilder().setEnd(true));
  }

  public static byte[] table(TableEdition.Builder edition) {
    return mark(Mark.newBuilder().setEdition(edition));
  }

  /** Says that a row of this time failed before it could be re-encrypted. */
  public static byte[] lost(long epochMillis) {
    return mark(Mark.newBuilder().setLostMillis(epochMillis));
  }

  public static byte[] relayed(Relayed.Builder relayed) {
    return mark(Mark.newBuilder().setRelayed(relayed));
  }

  /** The one partition that a device writes to. */
  public static int partitionOf(ByteString pseudonym, int partitions) {
    return Integer.remainderUnsigned(pseudonym.asReadOnlyByteBuffer().getInt(), partitions);
  }

  /**
   * The size of a packed column that is not encrypted: whole 32-bit words, with room for a sign.
   */
  public static int plainPackedBytes(Column.Packed column) {
    return (column.totalBits() / Integer.SIZE + 1) * Integer.BYTES;
  }

  private static byte[] mark(Mark.Builder mark) {
    return envelope().setMark(mark).build().toByteArray();
  }

  private static Envelope.Builder envelope() {
    return Envelope.newBuilder().setVersion(Format.ENVELOPE.version());
  }
}
