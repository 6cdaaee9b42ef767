package io.secstream.device.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.key.SaheEncryptor;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.key.SenderKey;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.Topic;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SaheColumnTest {
  private static final long KEY_SET = 5;
  private static final KeyFamily FAMILY = new KeyFamily(Scheme.SAHE, "s.ts");
  private static final SecretBytes SECRET = SecretBytes.copyOf(new byte[32]);
  private static final byte[] PSEUDONYM = new byte[16];
  private static final Column COUNTED =
      new Column.Packed(FAMILY, List.of(Slot.presence("ts")), 100);
  private static final DeviceContract CONTRACT =
      new DeviceContract(
          "s",
          new Topic("s", 1),
          List.of(new DeviceContract.TypedField("ts", new ValueType.Temporal(0))),
          null,
          "ts",
          Duration.ofHours(1),
          List.of(COUNTED, COUNTED),
          false);

  @Test
  void noMaskRepeatsAcrossColumnsReadingsOrAPowerCut() {
    assertThat(
            Stream.of(boot(), boot())
                .flatMap(List::stream)
                .flatMap(sent -> sent.getColumnsList().stream()))
        .hasSize(12)
        .doesNotHaveDuplicates();
  }

  @Test
  void aColumnIsMaskedAsTheContractsSpecificationSays() {
    EncryptedReading third = boot().get(2);
    byte[] session = third.getBoot().concat(ByteString.fromHex("0001")).toByteArray();
    byte[] context = ByteBuffer.allocate(8).putLong(third.getContract()).array();
    SaheEncryptor specified =
        new SaheEncryptor(
            new SenderKey(KEY_SET, PSEUDONYM, SECRET),
            SaheParameters.of(KEY_SET, 8),
            session,
            context);

    assertThat(third.getColumns(1).toByteArray()).isEqualTo(specified.mask(2, BigInteger.ONE));
  }

  /** Starts the device, and has it send the same reading three times. */
  private static List<EncryptedReading> boot() {
    HeldKeys keys = new HeldKeys(KEY_SET, "group", 1, Map.of(FAMILY, SECRET));
    DeviceBundle bundle =
        new DeviceBundle(
            "",
            ByteString.copyFrom(PSEUDONYM),
            List.of(CONTRACT),
            keys,
            Map.of(CONTRACT.stream(), TagKey.fromWire(ByteString.copyFrom(new byte[32]))));
    StreamEncryptor device = new StreamEncryptor(bundle, CONTRACT, new SharedCiphers());
    return Draft.encrypt(
            Stream.generate(() -> device.draft(List.of(new Value.Time(0)))).limit(3).toList())
        .stream()
        .map(
            sent ->
                Format.ENVELOPE
                    .parse(sent.envelope().toByteArray(), Envelope.parser(), Envelope::getVersion)
                    .getReading())
        .toList();
  }
}
