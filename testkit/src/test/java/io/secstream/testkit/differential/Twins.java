package io.secstream.testkit.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.device.internal.Draft;
import io.secstream.device.internal.Outgoing;
import io.secstream.device.internal.SharedCiphers;
import io.secstream.device.internal.StreamEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Envelope;
import io.secstream.schema.InvalidReadingException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gives a Java device and a C device the same bundle, boot id and readings, and compares them. */
final class Twins {
  /** Their bytes differ from one encryption to the next, so only results can be compared. */
  private static final Set<Scheme> RANDOMIZED =
      Set.of(
          Scheme.PAILLIER,
          Scheme.PAILLIER_3072,
          Scheme.PAILLIER_SUBGROUP,
          Scheme.EC_ELGAMAL,
          Scheme.ELGAMAL,
          Scheme.SMHE,
          Scheme.SEARCH);

  /** The envelopes of the C device, and how many readings both refused. */
  record Sent(List<Outgoing> byC, int refused) {}

  private record Outcome(List<Outgoing> envelopes, Optional<String> refusal) {}

  private final CDevice device;
  private final DeviceBundle bundle;
  private final DeviceContract contract;

  Twins(CDevice device, DeviceBundle bundle) {
    this.device = device;
    this.bundle = bundle;
    this.contract = bundle.contracts().get(0);
  }

  /** With a budget, the dice decide on idle work between the readings. */
  Sent send(List<Map<String, Value>> readings, CDevice.Setup setup, Dice dice) {
    StreamEncryptor java = new StreamEncryptor(bundle, contract, new SharedCiphers());
    List<Outcome> outcomes = new ArrayList<>();
    readings.forEach(reading -> outcomes.add(outcomeOf(java, reading)));
    outcomes.add(new Outcome(Draft.encrypt(java.flush().stream().toList()), Optional.empty()));
    List<Outgoing> byJava =
        outcomes.stream().flatMap(outcome -> outcome.envelopes().stream()).toList();

    device.open(
        bundle, byJava.isEmpty() ? bundle.pseudonym() : readingIn(byJava.get(0)).getBoot(), setup);
    List<Outgoing> byC = new ArrayList<>();
    for (int i = 0; i < readings.size(); i++) {
      if (setup.budgetBytes() > 0 && dice.percent(50)) {
        int guessed = dice.percent(70) ? i : dice.between(0, readings.size() - 1);
        device.guess(readings.get(guessed));
        assertThat(device.idle(dice.between(0, 100)).isOk()).isTrue();
      }
      byC.addAll(
          compared(outcomes.get(i), device.read(readings.get(i)), readings.get(i).toString()));
    }
    byC.addAll(compared(outcomes.get(readings.size()), device.flush(), "the flush"));
    return new Sent(
        byC, (int) outcomes.stream().filter(outcome -> outcome.refusal().isPresent()).count());
  }

  private Outcome outcomeOf(StreamEncryptor java, Map<String, Value> reading) {
    try {
      return new Outcome(Draft.encrypt(java.add(contract.inFieldOrder(reading))), Optional.empty());
    } catch (InvalidReadingException e) {
      return new Outcome(List.of(), Optional.of(String.valueOf(e.getMessage())));
    }
  }

  private List<Outgoing> compared(Outcome expected, CDevice.Reply reply, String step) {
    String description =
        "for "
            + step
            + ", Java gave "
            + expected.refusal()
            + " and C "
            + reply.fault()
            + ": "
            + reply.status();
    assertThat(reply.isOk()).as(description).isEqualTo(expected.refusal().isEmpty());
    expected
        .refusal()
        .ifPresent(refusal -> assertThat(refusal).as(description).startsWith(reply.fault() + ": "));
    List<Outgoing> sent =
        reply.envelope().isEmpty()
            ? List.of()
            : List.of(new Outgoing(contract.topic().name(), reply.partition(), reply.envelope()));
    assertThat(sent.stream().map(this::comparable).toList())
        .as(description)
        .isEqualTo(expected.envelopes().stream().map(this::comparable).toList());
    return sent;
  }

  /** All of a record, but that its randomized columns give only their lengths. */
  private String comparable(Outgoing record) {
    byte[] bytes = record.envelope().toByteArray();
    EncryptedReading.Builder reading = readingIn(record).toBuilder();
    assertThat(bytes).isEqualTo(bundle.tagKey(contract.stream()).tag(Envelopes.reading(reading)));
    for (int i = 0; i < reading.getColumnsCount(); i++) {
      if (RANDOMIZED.contains(contract.schemeInForce(contract.columns().get(i)))) {
        reading.setColumns(i, ByteString.copyFromUtf8(reading.getColumns(i).size() + " bytes"));
      }
    }
    return record.partition() + " " + HexFormat.of().formatHex(Envelopes.reading(reading));
  }

  static EncryptedReading readingIn(Outgoing record) {
    return Format.ENVELOPE
        .parse(record.envelope().toByteArray(), Envelope.parser(), Envelope::getVersion)
        .getReading();
  }
}
