package io.secstream.protocol.internal.codec;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.Readmission;
import io.secstream.protocol.internal.wire.Relayed;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.Succession;
import io.secstream.protocol.internal.wire.TableEdition;
import java.util.Collection;

/** The records of a stream's topic, still without the tag that their writer's key adds. */
public final class Envelopes {
  public static final int PSEUDONYM_BYTES = 16;
  public static final int BOOT_BYTES = 16;

  /** What envelopes name as their key set when encryption is off. */
  public static final long NO_KEY_SET = 0;

  /** The most that a reading's record may take. It fits Kafka's default limits. */
  public static final int MAX_READING_BYTES = 1_000_000;

  /** Bounds all of a record but its columns: header, identity and tag. */
  private static final int FRAME_BYTES = 128;

  private static final int COLUMN_HEADER_BYTES = 6;

  private Envelopes() {}

  /** A size that no record under the contract exceeds. */
  public static long largestReadingBytes(DeviceContract contract) {
    long bytes = FRAME_BYTES;
    for (Column column : contract.columns()) {
      Scheme scheme = contract.schemeInForce(column);
      bytes += COLUMN_HEADER_BYTES;
      bytes +=
          column instanceof Column.Packed packed
              ? PackedForms.widthBytes(packed, scheme)
              : SingleForms.maxBytes((Column.Single) column, scheme);
    }
    return bytes;
  }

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

  /** Revokes a device: its records after this one do not count. */
  public static byte[] cut(ByteString pseudonym) {
    return mark(Mark.newBuilder().setCut(pseudonym));
  }

  /** Lets a revoked device's records count again, except those under the barred key sets. */
  public static byte[] readmit(ByteString pseudonym, Collection<Long> barredKeySets) {
    return mark(
        Mark.newBuilder()
            .setReadmit(
                Readmission.newBuilder().setDevice(pseudonym).addAllBarredKeySets(barredKeySets)));
  }

  /** Moves what stages hold under a key set away from it. Readings under it still count. */
  public static byte[] retire(long keySet, long successor) {
    return mark(
        Mark.newBuilder()
            .setRetire(Succession.newBuilder().setKeySet(keySet).setSuccessor(successor)));
  }

  /** Retires a key set, and sets later readings under it aside. */
  public static byte[] close(long keySet, long successor) {
    return mark(
        Mark.newBuilder()
            .setClose(Succession.newBuilder().setKeySet(keySet).setSuccessor(successor)));
  }

  /** Returns a device's share of a vertex's state, re-encrypted. */
  public static byte[] moved(StateMove answer) {
    return mark(Mark.newBuilder().setMoved(answer.toByteString()));
  }

  /** The one partition that a device writes to. */
  public static int partitionOf(ByteString pseudonym, int partitions) {
    return partitionOf(pseudonym.toByteArray(), 0, partitions);
  }

  public static int partitionOf(byte[] buffer, int pseudonymStart, int partitions) {
    int leading = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      leading = leading << Byte.SIZE | Byte.toUnsignedInt(buffer[pseudonymStart + i]);
    }
    return Integer.remainderUnsigned(leading, partitions);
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
