package io.secstream.runtime.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.query.Check;
import io.secstream.protocol.internal.query.ColumnRef;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.runtime.internal.sums.KeySetAdders;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChecksTest {
  private static final ValueType.Textual TEXT = new ValueType.Textual(20);
  private static final DeviceContract CONTRACT =
      new DeviceContract(
          "events",
          Topic.stream("app", "events", 1),
          List.of(
              new DeviceContract.TypedField("kind", TEXT),
              new DeviceContract.TypedField("ts", new ValueType.Temporal(0))),
          null,
          "ts",
          Duration.ofHours(1),
          List.of(new Column.Single(new KeyFamily(Scheme.DET, "kind"), "kind", TEXT)),
          /* plaintext= */ false);
  private static final Check OF_READING =
      new Check.Among(new ColumnRef(0, 1), List.of("view"), false);
  private static final Check OF_FIRST_TABLE = new Check.Bound(new ColumnRef(1, 0), "limit", true);
  private static final Check OF_SECOND_TABLE = new Check.Search(new ColumnRef(2, 0), "word");

  @Test
  void eachConditionIsDueOnceWhenItsColumnsHaveBeenJoined() {
    Check all = all(OF_SECOND_TABLE, all(OF_READING, OF_FIRST_TABLE));

    assertThat(Checks.dueAfter(0, all)).isEqualTo(all(OF_READING));
    assertThat(Checks.dueAfter(1, all)).isEqualTo(all(OF_FIRST_TABLE));
    assertThat(Checks.dueAfter(2, all)).isEqualTo(all(OF_SECOND_TABLE));
  }

  @Test
  void alternativesWaitForTheLastOfTheirTables() {
    Check either = new Check.Any(List.of(OF_READING, all(OF_READING, OF_FIRST_TABLE)));

    assertThat(Checks.dueAfter(0, either)).isEqualTo(Check.always());
    assertThat(Checks.dueAfter(1, either)).isEqualTo(all(either));
  }

  @Test
  void aConditionThatNeverHoldsIsDecidedBeforeAnyJoin() {
    Check never = new Check.Any(List.of());

    assertThat(Checks.dueAfter(0, never)).isEqualTo(all(never));
  }

  @Test
  void aListOfValuesDoesNotKeepAKeySetThatIsNoLongerUsed() {
    JoinedRow row = new JoinedRow(List.of(CONTRACT));
    Checks.Compiled check =
        Checks.compile(new Check.Among(new ColumnRef(0, 0), List.of("view"), false), row);
    WeakReference<KeySetAdders> earlier = passUnder(1, check, row);
    WeakReference<KeySetAdders> present = passUnder(2, check, row);

    for (int tries = 0; tries < 10 && earlier.get() != null; tries++) {
      System.gc();
    }

    assertThat(earlier.get()).isNull();
    assertThat(present.get()).isNotNull();
    assertThat(check.passes()).isTrue();
  }

  private static WeakReference<KeySetAdders> passUnder(
      long keySet, Checks.Compiled check, JoinedRow row) {
    ByteString token = ByteString.copyFromUtf8("token " + keySet);
    ByteString id = ByteString.copyFrom(new byte[16]);
    byte[] envelope =
        Envelopes.reading(
            EncryptedReading.newBuilder().setDevice(id).setBoot(id).addColumns(token));
    EnvelopeView reading = new EnvelopeView(1);
    reading.read(envelope, 0, envelope.length);
    PublicKeySet keys =
        new PublicKeySet(keySet, Map.of(), Map.of(), Map.of(), Map.of("view", token));
    row.start(reading, KeySetAdders.of(CONTRACT, keys).orElseThrow());
    assertThat(check.passes()).isTrue();
    return new WeakReference<>(row.adders());
  }

  private static Check all(Check... parts) {
    return new Check.All(List.of(parts));
  }
}
