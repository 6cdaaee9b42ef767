package io.secstream.device.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.schema.InvalidReadingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs on the golden bundles, whose contract has every kind of column. */
class StreamEncryptorTest {
  private static final Path GOLDEN = Path.of("../../protocol/src/test/resources/golden/v1");
  static final DeviceBundle BUNDLE =
      DeviceBundle.parse(SecretBytes.copyOf(golden("device-bundle")));
  static final HeldKeys TRUSTED =
      TrustedBundle.parse(SecretBytes.copyOf(golden("trusted-bundle"))).keySets().get(0);
  static final DeviceContract CONTRACT = BUNDLE.contracts().get(0);
  private static final Map<String, Object> READING =
      Map.of(
          "meter",
          "home-7",
          "ts",
          Instant.parse("2025-01-06T17:07:42.500Z"),
          "kw",
          -1.25,
          "room",
          "attic");

  private final SharedCiphers ciphers = new SharedCiphers();
  private final StreamEncryptor device = new StreamEncryptor(BUNDLE, CONTRACT, ciphers);

  @Test
  void envelopeIsTheGoldenOneButForItsRandomness() {
    EncryptedReading pinned = parse(golden("envelope"));
    Outgoing outgoing = Draft.encrypt(List.of(draft(device, READING))).get(0);
    EncryptedReading.Builder made = parse(outgoing.envelope().toByteArray()).toBuilder();

    assertThat(outgoing.topic()).isEqualTo("secstream.billing.stream.readings");
    assertThat(outgoing.partition()).isEqualTo(0x04dff4ec % 3);
    assertThat(open(made.build())).isEqualTo(open(pinned));
    for (int column = 1; column <= 3; column++) {
      assertThat(made.getColumns(column).size()).isEqualTo(pinned.getColumns(column).size());
      made.setColumns(column, pinned.getColumns(column));
    }
    assertThat(made.setBoot(pinned.getBoot()).setSequence(pinned.getSequence()).build())
        .isEqualTo(pinned);
  }

  @Property(tries = 30, seed = "6")
  void everyReadingOfABatchOpensToItsOwnValuesAndNullsDoNotShow(@ForAll long seed) {
    Random random = new Random(seed);
    List<List<Value>> readings = new ArrayList<>();
    for (int i = random.nextInt(20); i >= 0; i--) {
      int watts =
          new int[] {-5000, 0, 1_000_000, random.nextInt(-5000, 1_000_000)}[random.nextInt(4)];
      readings.add(
          List.of(
              Value.from("home-7"),
              new Value.Time(random.nextLong(-1L << 45, 1L << 47)),
              Value.from(random.nextInt(4) == 0 ? null : BigDecimal.valueOf(watts, 3)),
              Value.from(Arrays.asList("hall", "attic", null).get(random.nextInt(3))),
              Value.from(Arrays.asList(true, false, null).get(random.nextInt(3)))));
    }
    ciphers.precompute(random.nextInt(1, 10), 10);

    List<EncryptedReading> sent = encrypt(readings.stream().map(device::draft).toList());

    assertThat(sent.stream().map(StreamEncryptorTest::open)).isEqualTo(readings);
    assertThat(
            sent.stream()
                .map(each -> each.getColumnsList().stream().map(ByteString::size).toList()))
        .containsOnly(List.of(32, 128, 25, 19, 3));
  }

  @Test
  void sameReadingNeverRepeatsASecretColumnWithinOrAcrossBoots() {
    StreamEncryptor rebooted = new StreamEncryptor(BUNDLE, CONTRACT, ciphers);
    List<EncryptedReading> sent =
        encrypt(List.of(draft(device, READING), draft(device, READING), draft(rebooted, READING)));

    assertThat(sent).extracting(EncryptedReading::getSequence).containsExactly(0L, 1L, 0L);
    assertThat(sent.get(0).getBoot().equals(sent.get(2).getBoot())).isFalse();
    assertThat(sent.stream().flatMap(each -> each.getColumnsList().subList(1, 4).stream()))
        .doesNotHaveDuplicates();
  }

  @Test
  void refusedReadingTakesNoSequenceNumber() {
    assertThatThrownBy(() -> draft(device, with("kw", 1000.001)))
        .isInstanceOf(InvalidReadingException.class);
    assertThatThrownBy(() -> draft(device, with("meter", "home-8")))
        .hasMessage("meter: this device's keys are for 'home-7'");

    assertThat(encrypt(List.of(draft(device, READING))).get(0).getSequence()).isZero();
  }

  @Test
  void missingKeyIsAnErrorAndNeverPlaintext() {
    for (KeyFamily family : CONTRACT.keyFamilies()) {
      Map<KeyFamily, SecretBytes> rest = new HashMap<>(BUNDLE.keys().material());
      rest.remove(family);
      DeviceBundle lacking =
          new DeviceBundle(
              "home-7",
              BUNDLE.pseudonym(),
              BUNDLE.contracts(),
              new HeldKeys(1, "north", 1, rest),
              BUNDLE.tagKeys());

      assertThatThrownBy(() -> new StreamEncryptor(lacking, CONTRACT, new SharedCiphers()))
          .hasMessageContaining("has no " + family);
    }
  }

  @Test
  void keyTooShortForItsSlotsIsRefused() {
    Column.Packed column = (Column.Packed) CONTRACT.columns().get(1);
    Column wide =
        new Column.Packed(
            column.key(), Collections.nCopies(8, column.slots().get(1)), column.maxTerms());

    assertThatThrownBy(() -> new StreamEncryptor(BUNDLE, contract(List.of(wide), false), ciphers))
        .hasMessageContaining("too short");
  }

  @Test
  void withEncryptionOffColumnsAreTheBytesThatWouldBeEncrypted() {
    StreamEncryptor plain =
        new StreamEncryptor(BUNDLE, contract(CONTRACT.columns(), true), ciphers);
    EncryptedReading sent = encrypt(List.of(draft(plain, READING))).get(0);

    assertThat(sent.getKeySet()).isEqualTo(Envelopes.NO_KEY_SET);
    assertThat(sent.getContract()).isNotEqualTo(Contracts.id(CONTRACT));
    assertThat(
            sent.getColumnsList().stream()
                .map(column -> HexFormat.of().formatHex(column.toByteArray())))
        .containsExactly(
            "010006686f6d652d3700000000000000",
            "ffffffffffffec7800000001",
            "01000001943c962d24",
            "010001",
            "000000");
  }

  @Test
  void fleetEnrolsEachDeviceOnceAndCountsItsReadingsApart() {
    List<String> enrolled = new ArrayList<>();
    Fleet fleet =
        new Fleet(
            (name, stream) -> {
              enrolled.add(name);
              return new DeviceBundle(
                  name,
                  ByteString.copyFromUtf8(name.repeat(16)),
                  BUNDLE.contracts(),
                  BUNDLE.keys(),
                  BUNDLE.tagKeys());
            });

    assertThatThrownBy(() -> fleet.draft(CONTRACT, CONTRACT.inFieldOrder(Map.of("meter", "c"))))
        .isInstanceOf(InvalidReadingException.class);
    assertThat(
            encrypt(
                Stream.of("a", "b", "a")
                    .map(name -> fleet.draft(CONTRACT, CONTRACT.inFieldOrder(with("meter", name))))
                    .toList()))
        .extracting(EncryptedReading::getSequence)
        .containsExactly(0L, 0L, 1L);
    assertThat(enrolled).containsExactly("a", "b");
  }

  @Test
  @Timeout(60)
  void quietDeviceFillsItsPoolAndRefillsItAfterUse() throws InterruptedException {
    try (IdlePrecomputation idle =
        new IdlePrecomputation(slice -> ciphers.precompute(slice, 256))) {
      for (int round = 0; round < 2; round++) {
        idle.noteUse();
        while (ciphers.pooled() < 256) {
          Thread.sleep(5);
        }
        assertThat(ciphers.pooled()).isEqualTo(256);
        assertThat(open(encrypt(List.of(draft(device, READING))).get(0)))
            .contains(Value.from(new BigDecimal("-1.250")));
      }
    }
  }

  @Test
  void readingUsesUpOnePrecomputedValue() {
    assertThat(ciphers.precompute(8, 3)).isTrue();
    assertThat(ciphers.precompute(8, 3)).isFalse();
    encrypt(List.of(draft(device, READING)));

    assertThat(ciphers.pooled()).isEqualTo(2);
  }

  /** What the trusted tier finds, in the order of the contract's fields. */
  private static List<Value> open(EncryptedReading reading) {
    Column.Packed packed = (Column.Packed) CONTRACT.columns().get(1);
    BigInteger[] slots =
        SlotLayout.of(packed.slotBits())
            .unpack(
                new PaillierDecryptor(PaillierPrivateKey.parse(TRUSTED.get(packed.key())))
                    .decrypt(reading.getColumns(1).toByteArray()));
    Value kw =
        slots[0].signum() == 0 && slots[1].signum() == 0
            ? Value.ofNull()
            : Value.from(new BigDecimal(slots[1], 3));
    assertThat(slots[0]).isEqualTo(kw instanceof Value.Null ? 0 : 1);
    return List.of(
        single(reading, 0), single(reading, 2), kw, single(reading, 3), single(reading, 4));
  }

  private static Value single(EncryptedReading reading, int place) {
    Column.Single column = (Column.Single) CONTRACT.columns().get(place);
    byte[] bytes = reading.getColumns(place).toByteArray();
    return column
        .codec()
        .decode(
            switch (column.key().scheme()) {
              case DET -> new AesSiv(TRUSTED.get(column.key())).decrypt(bytes, new byte[0]);
              case RANDOM ->
                  new BootCipher(
                          BootCipher.deviceKey(TRUSTED.get(column.key()), reading.getDevice()),
                          reading.getBoot(),
                          "readings",
                          reading.getContract())
                      .decrypt(place, reading.getSequence(), bytes);
              default -> bytes;
            });
  }

  private static DeviceContract contract(List<Column> columns, boolean plaintext) {
    return new DeviceContract(
        "readings",
        CONTRACT.topic(),
        CONTRACT.fields(),
        "meter",
        "ts",
        CONTRACT.pane(),
        columns,
        plaintext);
  }

  private static Map<String, Object> with(String field, Object value) {
    Map<String, Object> reading = new HashMap<>(READING);
    reading.put(field, value);
    return reading;
  }

  private static Draft draft(StreamEncryptor encryptor, Map<String, ?> reading) {
    return encryptor.draft(CONTRACT.inFieldOrder(reading));
  }

  private static List<EncryptedReading> encrypt(List<Draft> drafts) {
    return Draft.encrypt(drafts).stream()
        .map(each -> parse(each.envelope().toByteArray()))
        .toList();
  }

  static EncryptedReading parse(byte[] envelope) {
    return Format.ENVELOPE.parse(envelope, Envelope.parser(), Envelope::getVersion).getReading();
  }

  private static byte[] golden(String format) {
    try (Stream<String> lines = Files.lines(GOLDEN.resolve(format + ".hex"))) {
      return HexFormat.of()
          .parseHex(lines.takeWhile(line -> !line.isEmpty()).collect(Collectors.joining()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
