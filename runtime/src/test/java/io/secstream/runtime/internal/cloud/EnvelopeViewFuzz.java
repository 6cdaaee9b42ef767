package io.secstream.runtime.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class EnvelopeViewFuzz {
  private static final int COLUMNS = 2;
  private static final int MARGIN = 5;

  static Stream<byte[]> seeds() {
    ByteString id = ByteString.copyFromUtf8("sixteen bytes id");
    EncryptedReading.Builder reading =
        EncryptedReading.newBuilder()
            .setContract(1)
            .setKeySet(2)
            .setDevice(id)
            .setBoot(id)
            .setSequence(300)
            .setPaneStartMillis(-60_000)
            .addColumns(id)
            .addColumns(ByteString.EMPTY);
    return Stream.of(
            Envelopes.reading(reading),
            Envelopes.tick(),
            Envelopes.close(1, 2),
            Envelopes.readmit(id, List.of(1L)))
        .map(TagKey.fromWire(id.concat(id))::tag);
  }

  @MethodSource("seeds")
  @FuzzTest
  void theViewReadsWhatTheGeneratedParserReads(byte[] record)
      throws InvalidProtocolBufferException {
    byte[] batch = new byte[MARGIN + record.length + MARGIN];
    System.arraycopy(record, 0, batch, MARGIN, record.length);
    EnvelopeView view = new EnvelopeView(COLUMNS);
    try {
      view.read(batch, MARGIN, record.length);
    } catch (FormatException e) {
      assertThat(isWellFormed(record)).as(e.getMessage()).isFalse();
      return;
    }
    Envelope parsed = Envelope.parseFrom(record);
    assertThat(view.mark()).isEqualTo(parsed.hasMark() ? parsed.getMark() : null);
    if (!parsed.hasMark()) {
      assertSame(view, parsed.getReading());
    }
  }

  private static void assertSame(EnvelopeView view, EncryptedReading reading) {
    assertThat(view.contract()).isEqualTo(reading.getContract());
    assertThat(view.keySet()).isEqualTo(reading.getKeySet());
    assertThat(view.device()).isEqualTo(reading.getDevice());
    assertThat(view.boot()).isEqualTo(reading.getBoot());
    assertThat(view.sequence()).isEqualTo(reading.getSequence());
    assertThat(view.readings()).isEqualTo(Integer.toUnsignedLong(reading.getMoreReadings()) + 1);
    assertThat(view.paneStartMillis()).isEqualTo(reading.getPaneStartMillis());
    assertThat(view.columnCount()).isEqualTo(reading.getColumnsCount());
    for (int i = 0; i < Math.min(COLUMNS, view.columnCount()); i++) {
      assertThat(view.copyColumn(i)).isEqualTo(reading.getColumns(i).toByteArray());
    }
  }

  /** The view may refuse more than the parser does, but nothing that a writer would make. */
  private static boolean isWellFormed(byte[] record) {
    Envelope parsed;
    try {
      parsed = Envelope.parseFrom(record);
    } catch (InvalidProtocolBufferException e) {
      return false;
    }
    EncryptedReading reading = parsed.getReading();
    return Arrays.equals(parsed.toByteArray(), record)
        && parsed.getVersion() == Format.ENVELOPE.version()
        && (parsed.hasMark()
            || (reading.getDevice().size() == Envelopes.PSEUDONYM_BYTES
                && reading.getBoot().size() == Envelopes.BOOT_BYTES
                && reading.getSequence() >= 0
                && reading.getSequence() < Long.MAX_VALUE));
  }
}
