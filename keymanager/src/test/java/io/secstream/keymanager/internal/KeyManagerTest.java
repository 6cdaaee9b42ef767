package io.secstream.keymanager.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.DeviceContract.TypedField;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Source;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.ValueType;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyManagerTest {
  private static final KeyFamily KW = new KeyFamily(Scheme.PAILLIER, "kw");
  private static final KeyFamily CARRY = new KeyFamily(Scheme.RANDOM, "carry");
  private static final KeyFamily ALARM = new KeyFamily(Scheme.DET, "alarm");
  private static final List<String> READINGS = List.of("readings");

  private final KeyManager manager = withShortKeys(false);
  private final KeySet north = manager.newEpoch("north");

  @ParameterizedTest
  @CsvSource({
    "PAILLIER, 2048, false",
    "PAILLIER_3072, 3072, false",
    "PAILLIER_SUBGROUP, 2048, true"
  })
  void usersGetTheKindOfKeyThatThePlanNames(Scheme scheme, int bits, boolean subgroup) {
    KeyFamily family = new KeyFamily(scheme, "kw");
    Column counted = new Column.Packed(family, List.of(Slot.presence("ts")), 1);
    KeyManager real =
        new KeyManager(
            new Plan(
                "app",
                ZoneOffset.UTC,
                List.of(source("readings", false, counted)),
                List.of(),
                List.of(),
                List.of()));

    assertThat(real.forCloud(real.newEpoch("north")).paillierKeys().get(family))
        .returns(bits, PaillierPublicKey::modulusBits)
        .returns(subgroup, PaillierPublicKey::subgroup);
  }

  @Test
  void cloudGetsThePublicHalfOfTheTrustedTiersKeyAndNothingElse() {
    assertThat(manager.forCloud(north).paillierKeys())
        .isEqualTo(Map.of(KW, PaillierPrivateKey.parse(trusted(north).get(KW)).publicKey()));
  }

  @Test
  void deviceGetsKeysForItsOwnStreamsOnlyAndNoneThatOpensANeighboursSecrets() {
    DeviceBundle device = manager.forDevice("a", List.of("readings", "readings"), north);

    assertThat(device.contracts()).extracting(DeviceContract::stream).containsExactly("readings");
    assertThat(device.keys().material()).containsOnlyKeys(KW, CARRY);
    assertThat(device.keys().get(KW).reveal())
        .isEqualTo(manager.forCloud(north).paillierKeys().get(KW).toBytes());
    assertThat(device.keys().get(CARRY))
        .isEqualTo(BootCipher.deviceKey(trusted(north).get(CARRY), device.pseudonym()))
        .isNotEqualTo(trusted(north).get(CARRY))
        .isNotEqualTo(manager.forDevice("b", READINGS, north).keys().get(CARRY));
  }

  @Test
  void groupSharesItsDeterministicKey() {
    assertThat(
            Stream.of("a", "b")
                .map(name -> manager.forDevice(name, List.of("alarms"), north).keys().get(ALARM)))
        .containsOnly(trusted(north).get(ALARM));
  }

  @Test
  void epochsCountByGroupAndShareNoKey() {
    List<KeySet> all = List.of(north, manager.newEpoch("south"), manager.newEpoch("north"));

    assertThat(all).extracting(KeySet::epoch).containsExactly(1, 1, 2);

    assertThat(all.stream().flatMap(keySet -> trusted(keySet).material().values().stream()))
        .hasSize(9)
        .doesNotHaveDuplicates();
    assertThat(TrustedBundle.parse(manager.forTrustedTier().toBytes()))
        .isEqualTo(manager.forTrustedTier());
  }

  @Test
  void rotationKeepsPseudonymsAndTheSealingKey() {
    SecretBytes sealingKey = manager.forTrustedTier().sealingKey();
    ByteString before = manager.forDevice("a", READINGS, north).pseudonym();
    KeySet next = manager.newEpoch("north");

    assertThat(manager.forDevice("a", READINGS, next).pseudonym()).isEqualTo(before);
    assertThat(manager.forTrustedTier().sealingKey()).isEqualTo(sealingKey);
  }

  @Test
  void pseudonymCannotBeComputedFromTheNameAlone() {
    KeyManager other = withShortKeys(false);

    assertThat(other.forDevice("a", READINGS, other.newEpoch("north")).pseudonym())
        .isNotEqualTo(manager.forDevice("a", READINGS, north).pseudonym());
  }

  @Test
  void keySetOfAnotherManagerIsRefused() {
    KeyManager other = withShortKeys(false);

    assertThatThrownBy(() -> other.forDevice("a", READINGS, north))
        .hasMessageContaining("another key manager");
    assertThatThrownBy(() -> other.forCloud(north)).hasMessageContaining("another key manager");
  }

  @Test
  void unknownStreamIsRefused() {
    assertThatThrownBy(() -> manager.forDevice("a", List.of("raedings"), north))
        .hasMessage("app app has no stream raedings");
  }

  @Test
  void planWithoutEncryptionGetsNoKeys() {
    KeyManager plain = withShortKeys(true);

    assertThat(plain.forDevice("a", READINGS, plain.newEpoch("north")).keys().material()).isEmpty();
  }

  private HeldKeys trusted(KeySet keySet) {
    return manager.forTrustedTier().keySet(keySet.id()).orElseThrow();
  }

  private static KeyManager withShortKeys(boolean plaintext) {
    return new KeyManager(plan(plaintext), seed -> ShortKeys.paillier(seed, 512));
  }

  private static Plan plan(boolean plaintext) {
    ValueType time = new ValueType.Temporal(0);
    Column counted = new Column.Packed(KW, List.of(Slot.presence("ts")), 1);
    return new Plan(
        "app",
        ZoneOffset.UTC,
        List.of(
            source("readings", plaintext, counted, new Column.Single(CARRY, "ts", time)),
            source("alarms", plaintext, new Column.Single(ALARM, "ts", time))),
        List.of(),
        List.of(),
        List.of());
  }

  private static Source source(String stream, boolean plaintext, Column... columns) {
    DeviceContract contract =
        new DeviceContract(
            stream,
            Topic.stream("app", stream, 1),
            List.of(new TypedField("ts", new ValueType.Temporal(0))),
            null,
            "ts",
            Duration.ofHours(1),
            List.of(columns),
            plaintext);
    return new Source(contract, Duration.ZERO, Duration.ZERO);
  }
}
