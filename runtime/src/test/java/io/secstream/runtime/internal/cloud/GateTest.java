package io.secstream.runtime.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.runtime.internal.stage.Batch;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final IngressKey ROOT = IngressKey.fromWire(ByteString.copyFrom(new byte[32]));
  private static final DeviceContract CONTRACT =
      new DeviceContract(
          "s",
          Topic.stream("app", "s", 1),
          List.of(new DeviceContract.TypedField("ts", new ValueType.Temporal(0))),
          null,
          "ts",
          Duration.ofHours(1),
          List.of(),
          /* plaintext= */ false);

  private final Gate gate = new Gate(CONTRACT, ROOT);

  @Test
  void forgedPseudonymsLeaveNothingBehind() {
    TagKey own = ROOT.forSenderOf(CONTRACT, reading(0));
    for (int device = 1; device < 1000; device++) {
      assertThat(passes(own.tag(Envelopes.reading(reading(device))))).isFalse();
    }
    assertThat(gate.keysKept()).isZero();
  }

  @Test
  void devicesBeyondTheCacheStillPassAndARetirementMakesRoom() {
    assertThat(
            IntStream.range(0, Gate.KEYS_KEPT + 10)
                .allMatch(
                    device ->
                        passes(
                            ROOT.forSenderOf(CONTRACT, reading(device))
                                .tag(Envelopes.reading(reading(device))))))
        .isTrue();
    assertThat(gate.keysKept()).isEqualTo(Gate.KEYS_KEPT);
    gate.forgetKeySet(7);
    assertThat(gate.keysKept()).isZero();
  }

  @Test
  void aKeySetThatIsNotPublishedIsLookedForOnce() {
    AtomicInteger fetches = new AtomicInteger();
    KeyRing ring =
        new KeyRing(
            CONTRACT,
            () -> {
              fetches.incrementAndGet();
              return List.of();
            });
    for (int batch = 0; batch < 10; batch++) {
      ring.startBatch();
      assertThat(ring.find(7)).isNull();
      assertThat(ring.find(8)).isNull();
    }
    assertThat(fetches).hasValue(1);
  }

  private boolean passes(byte[] record) {
    Batch.Builder batch = new Batch.Builder(1, record.length);
    batch.add(0, 0, ByteBuffer.wrap(record));
    Batch.Cursor cursor = batch.build(0, 0, 1, Batch.Place.LATEST).from(0);
    cursor.next();
    EnvelopeView view = new EnvelopeView(0);
    view.read(cursor.buffer(), cursor.start(), cursor.length());
    return gate.isFromItsSender(view, cursor);
  }

  private static EncryptedReading.Builder reading(int device) {
    ByteString id = ByteString.copyFrom(ByteBuffer.allocate(16).putInt(device).array());
    return EncryptedReading.newBuilder().setKeySet(7).setDevice(id).setBoot(id);
  }
}
