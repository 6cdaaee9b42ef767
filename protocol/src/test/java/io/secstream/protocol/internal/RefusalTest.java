package io.secstream.protocol.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.KeyBundles;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.wire.Contract;
import io.secstream.protocol.internal.wire.DecimalLiteral;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.KeyBundle;
import io.secstream.protocol.internal.wire.Literal;
import io.secstream.protocol.internal.wire.ResultBatch;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateChunk;
import io.secstream.protocol.internal.wire.StateEntry;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is newer, damaged or meant for another party gets a {@link FormatException}. */
class RefusalTest {
  record Reader(String golden, Consumer<byte[]> read) {
    @Override
    public String toString() {
      return golden;
    }
  }

  static Stream<Reader> bundles() {
    return Stream.of(
        new Reader("device-bundle", bytes -> DeviceBundle.parse(SecretBytes.copyOf(bytes))),
        new Reader("trusted-bundle", bytes -> TrustedBundle.parse(SecretBytes.copyOf(bytes))),
        new Reader("public-key-set", PublicKeySet::parseBundle));
  }

  static Stream<Reader> readers() {
    return Stream.concat(
        bundles(),
        Stream.of(
            new Reader(
                "envelope",
                bytes -> Format.ENVELOPE.parse(bytes, Envelope.parser(), Envelope::getVersion)),
            new Reader(
                "stage-record",
                bytes ->
                    Format.STAGE_RECORD.parse(
                        bytes, StageRecord.parser(), StageRecord::getVersion)),
            new Reader(
                "side-record",
                bytes -> Format.SET_ASIDE.parse(bytes, SetAside.parser(), SetAside::getVersion)),
            new Reader(
                "result-batch",
                bytes ->
                    Format.RESULT_BATCH.parse(
                        bytes, ResultBatch.parser(), ResultBatch::getVersion)),
            new Reader(
                "state-entry",
                bytes -> Format.STATE.parse(bytes, StateEntry.parser(), StateEntry::getVersion)),
            new Reader(
                "state-chunk",
                bytes -> Format.STATE.parse(bytes, StateChunk.parser(), StateChunk::getVersion))));
  }

  @ParameterizedTest
  @MethodSource("readers")
  void newerVersionAsksForAnUpgradeWhetherOrNotTheRestParses(Reader reader) {
    byte[] newer = Golden.bytes(reader.golden());
    reader.read().accept(newer);
    newer[1] = 2;

    for (byte[] bytes : List.of(newer, Arrays.copyOf(newer, newer.length - 1))) {
      assertRefused(
          () -> reader.read().accept(bytes), "version 2, but this release reads up to 1; upgrade");
    }
  }

  @ParameterizedTest
  @MethodSource("readers")
  void garbageIsRefused(Reader reader) {
    assertRefused(() -> reader.read().accept(new byte[0]), "it has no version");
    assertRefused(() -> reader.read().accept("meter,ts,kw\n".getBytes(UTF_8)), "not a valid");
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      byte[] noise = new byte[random.nextInt(200)];
      random.nextBytes(noise);
      assertThatThrownBy(() -> reader.read().accept(noise)).isInstanceOf(FormatException.class);
    }
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void bundleThatIsCutOffAnywhereIsRefused(Reader reader) {
    byte[] whole = Golden.bytes(reader.golden());
    for (int length = 0; length < whole.length; length++) {
      byte[] cut = Arrays.copyOf(whole, length);
      assertRefused(() -> reader.read().accept(cut), "not a valid key bundle");
    }
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void bundleWithAnyBitFlippedIsRefused(Reader reader) {
    byte[] bytes = Golden.bytes(reader.golden());
    for (int bit = 0; bit < bytes.length * 8; bit++) {
      byte[] damaged = flipped(bytes, bit);
      assertRefused(() -> reader.read().accept(damaged), "key bundle");
    }
  }

  @Test
  void alteredContractIsRefusedOrMeansTheSame() {
    byte[] bytes = Golden.bytes("contract");
    int refused = 0;
    for (int bit = 0; bit < bytes.length * 8; bit++) {
      try {
        assertThat(Contracts.fromWire(Contract.parseFrom(flipped(bytes, bit))))
            .isEqualTo(Billing.CONTRACT);
      } catch (InvalidProtocolBufferException | FormatException e) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void anotherPartysBundleIsRefused(Reader reader) {
    bundles()
        .filter(other -> !other.golden().equals(reader.golden()))
        .forEach(
            other ->
                assertRefused(
                    () -> reader.read().accept(Golden.bytes(other.golden())),
                    "it was not made for"));
  }

  @Test
  void cloudRefusesABundleWithASecretKeyInIt() throws Exception {
    byte[] relabelled = KeyBundles.write(trustedBundle().setCloud(true));

    assertRefused(() -> PublicKeySet.parseBundle(relabelled), "the cloud must not get the det key");
  }

  @Test
  void ambiguousKeysAreRefused() throws Exception {
    KeyBundle.Builder twoSets = trustedBundle();
    twoSets.addKeySets(twoSets.getKeySets(0));
    KeyBundle.Builder twoKeys = trustedBundle();
    twoKeys.getKeySetsBuilder(0).addKeys(twoKeys.getKeySets(0).getKeys(0));
    KeyBundle.Builder noId = trustedBundle();
    noId.getKeySetsBuilder(0).clearId();

    assertRefused(() -> parse(twoSets), "the same id");
    assertRefused(() -> parse(twoKeys), "det key 'readings.meter' twice");
    assertRefused(() -> parse(noId), "has no id");
  }

  @Test
  void literalOfAnUnknownKindIsNotTakenForNull() {
    UnknownFieldSet.Field kind = UnknownFieldSet.Field.newBuilder().addVarint(1).build();
    Literal newer =
        Literal.newBuilder()
            .setUnknownFields(UnknownFieldSet.newBuilder().addField(9, kind).build())
            .build();

    assertRefused(() -> Literals.fromWire(newer), "does not know");
  }

  @Test
  void literalWhoseScaleWouldTakeAllMemoryIsRefused() {
    Literal huge =
        Literal.newBuilder()
            .setNumber(DecimalLiteral.newBuilder().setScale(Integer.MIN_VALUE))
            .build();

    assertRefused(() -> Literals.fromWire(huge), "scale");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version" : 1          | "version" : 2                        | version 2, but this release reads up to 1
          "version" : 1          | "version" : "1"                      | it has no version
          "correctable" : true,  | ''                                   | correctable
          "correctable" : true   | "correctable" : null                 | correctable
          "correctable" : true   | "correctable" : 1                    | coerce
          "app" : "billing"      | "app" : null                         | app
          "app" : "billing"      | "app" : "billing", "app" : "other"   | Duplicate
          "app" : "billing"      | "app" : "billing", "extra" : 1       | extra
          "partitions" : 3       | "partitions" : 3.5                   | 3.5
          "partitions" : 3       | "partitions" : 0                     | at least one partition
          "tier" : "cloud"       | "tier" : 0                           | Tier
          "kind" : "forward"     | "kind" : "join"                      | join
          "timeField" : "ts"     | "timeField" : "kw"                   | of the wrong type
          "pane" : "PT1H"        | "pane" : "PT0.0015S"                 | whole number of milliseconds
          "maxTerms" : 4294967296 | "maxTerms" : 0                      | room for a term
          Europe/Berlin          | Europe/Atlantis                      | Atlantis
          """)
  void planReaderGuessesNothing(String original, String changed, String reason) {
    String json = Golden.text("plan.json");

    assertThat(json).contains(original);
    assertRefused(() -> PlanJson.read(json.replace(original, changed)), reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "name: billing",
        "{\"version\":1}",
        "{\"version\":1,\"plan\":null}",
        "{\"version\":1,"
      })
  void textThatIsNoPlanIsRefused(String text) {
    assertRefused(() -> PlanJson.read(text), "not a valid plan");
  }

  private static KeyBundle.Builder trustedBundle() throws IOException {
    return KeyBundle.parseFrom(Golden.bytes("trusted-bundle")).toBuilder();
  }

  private static void parse(KeyBundle.Builder bundle) {
    TrustedBundle.parse(SecretBytes.copyOf(KeyBundles.write(bundle)));
  }

  private static byte[] flipped(byte[] bytes, int bit) {
    byte[] copy = bytes.clone();
    copy[bit / 8] ^= (byte) (1 << (bit % 8));
    return copy;
  }

  private static void assertRefused(Runnable reading, String reason) {
    assertThatThrownBy(reading::run)
        .isInstanceOf(FormatException.class)
        .hasMessageContaining(reason);
  }
}
