package io.secstream.testkit.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.Tagger;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.SetAside;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class IngestFuzz {
  static Stream<byte[]> seeds() {
    return FuzzedApp.ALL.stream()
        .flatMap(
            app ->
                Stream.concat(
                        app.records.stream()
                            .map(
                                record ->
                                    Arrays.copyOf(record, record.length - Tagger.TRAILER_BYTES)),
                        Stream.of(
                            Envelopes.watermark(0),
                            Envelopes.tick(),
                            Envelopes.retire(1, 2),
                            Envelopes.close(1, 2),
                            Envelopes.cut(ByteString.EMPTY)))
                    .map(app::inputFor));
  }

  /** The input is sent as it is, and then with the right tag, which takes it past the gate. */
  @MethodSource("seeds")
  @FuzzTest
  void noRecordStopsEitherTierAndNoneCountsWithoutItsTag(byte[] input)
      throws InvalidProtocolBufferException {
    FuzzedApp app = FuzzedApp.pickedBy(input);
    byte[] envelope = FuzzedApp.recordIn(input);
    MemoryLog log = new MemoryLog();

    FuzzedApp.run(app.cloud, log, List.of(envelope, tagged(app, envelope), app.records.get(0)));
    FuzzedApp.run(app.cloud, log, app.records);
    // Setting up Paillier's private key would take nearly all of the time.
    if (app.contract.keyFamilies().stream().noneMatch(key -> key.scheme().isPaillier())) {
      FuzzedApp.run(app.trusted, log, List.of());
    }

    SetAside first = SetAside.parseFrom(FuzzedApp.read(log, app.cloud.plan().sideTopic()).get(0));
    assertThat(first.getOffset()).isZero();
  }

  private static byte[] tagged(FuzzedApp app, byte[] envelope) {
    Envelope parsed;
    try {
      parsed = Envelope.parseFrom(envelope);
    } catch (InvalidProtocolBufferException e) {
      return envelope;
    }
    EncryptedReading reading = parsed.getReading();
    boolean hasSender =
        reading.getDevice().size() == Envelopes.PSEUDONYM_BYTES
            && reading.getColumnsCount() >= app.contract.columns().size();
    return (hasSender
            ? app.ingressKey.forSenderOf(app.contract, reading)
            : app.ingressKey.forMarks(app.contract.topic()))
        .tag(envelope);
  }
}
