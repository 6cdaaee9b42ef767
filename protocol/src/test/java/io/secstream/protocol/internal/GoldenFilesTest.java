package io.secstream.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.ingress.IngressKey;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.PlanJson;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Contract;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.protocol.internal.wire.LedgerEntry;
import io.secstream.protocol.internal.wire.ResultBatch;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.StateChunk;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.StoredGrant;
import io.secstream.protocol.internal.wire.StoredHistory;
import io.secstream.protocol.internal.wire.StoredRecipientGroup;
import io.secstream.protocol.internal.wire.StoredScopeKey;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** This release reads the bytes of version 1, and writes the same ones. */
class GoldenFilesTest {
  @Test
  void planIsReadAndWrittenAsPinned() throws IOException {
    // After an intended change, copy the file from here.
    Files.writeString(Path.of("target", "plan.json"), PlanJson.write(Billing.plan()) + "\n");
    String json = Golden.text("plan.json").strip();

    assertThat(PlanJson.read(json)).isEqualTo(Billing.plan());
    assertThat(PlanJson.write(Billing.plan())).isEqualTo(json);
  }

  @Test
  void contractIsReadAndWrittenAsPinned() throws Exception {
    byte[] bytes = Golden.bytes("contract");

    assertThat(Contracts.fromWire(Contract.parseFrom(bytes))).isEqualTo(Billing.CONTRACT);
    assertThat(Contracts.toWire(Billing.CONTRACT).toByteArray()).isEqualTo(bytes);
    assertThat(Contracts.id(Billing.CONTRACT)).isEqualTo(0x9269722931330d38L);
  }

  @Test
  void bundlesAreReadAndWrittenAsPinned() {
    DeviceBundle device = DeviceBundle.parse(Golden.secret("device-bundle"));
    TrustedBundle trusted = TrustedBundle.parse(Golden.secret("trusted-bundle"));
    PublicKeySet cloud = PublicKeySet.parseBundle(Golden.bytes("public-key-set")).get(0);

    assertThat(device.name()).isEqualTo("home-7");
    assertThat(device.contracts()).containsExactly(Billing.CONTRACT);
    assertThat(List.of(device.keys(), trusted.keySets().get(0)))
        .allSatisfy(
            keys -> {
              assertThat(keys.id()).isEqualTo(Billing.KEY_SET);
              assertThat(keys.group()).isEqualTo("north");
              assertThat(keys.epoch()).isEqualTo(2);
              assertThat(keys.material().keySet()).isEqualTo(Billing.CONTRACT.keyFamilies());
            });
    PaillierPublicKey publicKey =
        PaillierPrivateKey.parse(trusted.keySets().get(0).get(Billing.KW_KEY)).publicKey();
    assertThat(cloud)
        .isEqualTo(
            new PublicKeySet(
                Billing.KEY_SET, Map.of(Billing.KW_KEY, publicKey), Map.of(), Map.of(), Map.of()));
    assertThat(device.toBytes().reveal()).isEqualTo(Golden.bytes("device-bundle"));
    assertThat(trusted.toBytes().reveal()).isEqualTo(Golden.bytes("trusted-bundle"));
    assertThat(cloud.toBundle()).isEqualTo(Golden.bytes("public-key-set"));
  }

  @Test
  void pinnedEnvelopeOpensUnderThePinnedKeys() throws Exception {
    EncryptedReading reading = Envelope.parseFrom(Golden.bytes("envelope")).getReading();
    HeldKeys keys =
        TrustedBundle.parse(Golden.secret("trusted-bundle"))
            .keySet(reading.getKeySet())
            .orElseThrow();
    List<byte[]> columns = reading.getColumnsList().stream().map(ByteString::toByteArray).toList();
    BootCipher carried =
        new BootCipher(
            BootCipher.deviceKey(keys.get(Billing.CARRY_KEY), reading.getDevice()),
            reading.getBoot(),
            "readings",
            reading.getContract());
    BigInteger packed =
        new PaillierDecryptor(PaillierPrivateKey.parse(keys.get(Billing.KW_KEY)))
            .decrypt(columns.get(1));
    int[] slotBits = ((Column.Packed) Billing.CONTRACT.columns().get(1)).slotBits();

    assertThat(
            decode(0, new AesSiv(keys.get(Billing.METER_KEY)).decrypt(columns.get(0), new byte[0])))
        .isEqualTo(Value.from("home-7"));
    assertThat(SlotLayout.of(slotBits).unpack(packed))
        .containsExactly(BigInteger.ONE, BigInteger.valueOf(-1250));
    assertThat(decode(2, carried.decrypt(2, reading.getSequence(), columns.get(2))))
        .isEqualTo(Value.from(Instant.parse("2025-01-06T17:07:42.500Z")));
    assertThat(decode(3, carried.decrypt(3, reading.getSequence(), columns.get(3))))
        .isEqualTo(Value.from("attic"));
    assertThat(decode(4, columns.get(4))).isEqualTo(Value.ofNull());
    assertThat(Instant.ofEpochMilli(reading.getPaneStartMillis()))
        .isEqualTo("2025-01-06T17:00:00Z");
    assertThat(Envelopes.partitionOf(reading.getDevice(), 1000)).isEqualTo(0x04dff4ec % 1000);
    TagKey key = DeviceBundle.parse(Golden.secret("device-bundle")).tagKey("readings");
    assertThat(ingressKey().forSenderOf(Billing.CONTRACT, reading)).isEqualTo(key);
    assertThat(key.tag(Envelopes.reading(reading.toBuilder()))).isEqualTo(Golden.bytes("envelope"));
  }

  @Test
  void marksAreWrittenAsPinned() {
    TagKey key = ingressKey().forMarks(Billing.CONTRACT.topic());
    assertThat(Golden.records("envelope").subList(1, 4))
        .containsExactly(
            key.tag(Envelopes.watermark(-3_600_000)),
            key.tag(Envelopes.tick()),
            key.tag(Envelopes.end()));
  }

  private static IngressKey ingressKey() {
    return TrustedBundle.parse(Golden.secret("trusted-bundle")).ingressKey();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void recordsMeanWhatTheirTextFormSays(String format, Message type) throws Exception {
    List<byte[]> records = Golden.records(format);
    List<String> texts = Golden.paragraphs(format + ".txtpb");

    assertThat(records).hasSameSizeAs(texts);
    for (int i = 0; i < records.size(); i++) {
      Message expected = TextFormat.parse(texts.get(i), type.getClass());
      assertThat(type.getParserForType().parseFrom(records.get(i))).isEqualTo(expected);
      assertThat(expected.toByteArray()).isEqualTo(records.get(i));
    }
  }

  static Stream<Arguments> recordsMeanWhatTheirTextFormSays() {
    return Stream.of(
        Arguments.of("stage-record", StageRecord.getDefaultInstance()),
        Arguments.of("side-record", SetAside.getDefaultInstance()),
        Arguments.of("result-batch", ResultBatch.getDefaultInstance()),
        Arguments.of("state-entry", StateEntry.getDefaultInstance()),
        Arguments.of("state-chunk", StateChunk.getDefaultInstance()),
        Arguments.of("stored-history", StoredHistory.getDefaultInstance()),
        Arguments.of("stored-scope-key", StoredScopeKey.getDefaultInstance()),
        Arguments.of("stored-grant", StoredGrant.getDefaultInstance()),
        Arguments.of("stored-recipient-group", StoredRecipientGroup.getDefaultInstance()),
        Arguments.of("ledger-sharing", LedgerEntry.getDefaultInstance()));
  }

  private static Value decode(int column, byte[] bytes) {
    return ((Column.Single) Billing.CONTRACT.columns().get(column)).codec().decode(bytes);
  }
}
