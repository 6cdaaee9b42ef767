package io.secstream.history.internal.rekey;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.internal.key.share.EcElGamalRekeying;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SaheEncryptor;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.history.internal.keys.ReadingKeys;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.HistoryEntry;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.runtime.internal.table.Recent;
import io.secstream.schema.InvalidReadingException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Moves readings. It opens their single columns, which is cheap, and encrypts those anew. The
 * summed ones it computes from the same values, as the device did, unless a token moves them.
 */
final class ReadingRekeyer implements EntryRekeyer {
  private static final int DEVICES_KEPT = 20_000;

  /** Stands in for one device, under a boot of its own, so that no nonce or mask is used twice. */
  private static final class Sender {
    final ByteString boot = ByteString.copyFrom(SecretBytes.random(Envelopes.BOOT_BYTES).reveal());
    final Map<Integer, BootCipher> random = new HashMap<>();
    final Map<Integer, SaheEncryptor> masks = new HashMap<>();
    long sequence;
  }

  /** A reading that lacks its summed columns. */
  private record Unfinished(HistoryEntry.Builder entry, List<Value> values, Sender sender) {}

  private final ReadingKeys from;
  private final ReadingKeys to;
  private final DeviceContract contract;
  private final long contractId;
  private final Map<Integer, ByteString> tokens = new HashMap<>();
  private final Map<Integer, Function<List<BigInteger>, List<byte[]>>> publicKeyCiphers =
      new HashMap<>();
  private final Recent<ByteString, Sender> senders = new Recent<>(DEVICES_KEPT);

  ReadingRekeyer(ReadingKeys from, ReadingKeys to, boolean inPlace) {
    this.from = from;
    this.to = to;
    this.contract = from.contract();
    this.contractId = Contracts.id(contract);
    for (int place = 0; place < contract.columns().size(); place++) {
      if (contract.columns().get(place) instanceof Column.Packed column) {
        prepare(place, column, inPlace);
      }
    }
  }

  @Override
  public Map<Integer, ByteString> tokens() {
    return tokens;
  }

  @Override
  public List<HistoryEntry> rekey(List<HistoryEntry> entries, Consumer<HistoryEntry> damaged) {
    List<Unfinished> readings = new ArrayList<>();
    for (HistoryEntry entry : entries) {
      try {
        readings.add(withSingles(entry));
      } catch (InvalidCiphertextException | InvalidReadingException e) {
        damaged.accept(entry);
      }
    }
    for (int place = 0; place < contract.columns().size(); place++) {
      if (contract.columns().get(place) instanceof Column.Packed column
          && !tokens.containsKey(place)) {
        fill(place, column, readings);
      }
    }
    return readings.stream().map(reading -> reading.entry().build()).toList();
  }

  private void prepare(int place, Column.Packed column, boolean inPlace) {
    if (column.key().scheme().isPaillier()) {
      publicKeyCiphers.put(
          place,
          new PaillierEncryptor(PaillierPrivateKey.parse(to.keyOf(column)).publicKey())::encrypt);
    } else if (column.key().scheme() == Scheme.EC_ELGAMAL) {
      EcElGamalPrivateKey next = EcElGamalPrivateKey.parse(to.keyOf(column));
      if (inPlace) {
        tokens.put(
            place,
            ByteString.copyFrom(
                EcElGamalRekeying.between(EcElGamalPrivateKey.parse(from.keyOf(column)), next)
                    .toBytes()));
      } else {
        publicKeyCiphers.put(
            place,
            new EcElGamalEncryptor(next.publicKey(), PackedForms.ecElGamal(column))::encrypt);
      }
    }
  }

  private Unfinished withSingles(HistoryEntry entry) {
    EncryptedReading old = entry.getReading();
    Map<String, Value> byField = new HashMap<>();
    from.kept()
        .getFieldsList()
        .forEach(field -> byField.put(field.getName(), from.opener().open(old, field.getColumn())));
    List<Value> values =
        contract.derive(
            contract.fields().stream()
                .map(field -> requireNonNull(byField.get(field.name())))
                .toList());
    Sender sender = senders.get(old.getDevice(), Sender::new);
    EncryptedReading.Builder next =
        old.toBuilder()
            .setKeySet(to.keySet())
            .setBoot(sender.boot)
            .setSequence(sender.sequence++)
            .clearColumns()
            .addAllColumns(Collections.nCopies(old.getColumnsCount(), ByteString.EMPTY));
    for (KeptField field : from.kept().getFieldsList()) {
      next.setColumns(
          field.getColumn(),
          single(field.getColumn(), requireNonNull(byField.get(field.getName())), next, sender));
    }
    return new Unfinished(entry.toBuilder().setReading(next), values, sender);
  }

  private ByteString single(
      int place, Value value, EncryptedReading.Builder reading, Sender sender) {
    Column.Single column = (Column.Single) contract.columns().get(place);
    if (column.key().scheme() != Scheme.RANDOM) {
      return to.encrypt(place, value);
    }
    BootCipher cipher =
        sender.random.computeIfAbsent(
            place,
            absent ->
                new BootCipher(
                    BootCipher.deviceKey(to.keyOf(column), reading.getDevice()),
                    sender.boot,
                    contract.stream(),
                    contractId));
    return ByteString.copyFrom(
        cipher.encrypt(place, reading.getSequence(), column.codec().encode(value)));
  }

  private void fill(int place, Column.Packed column, List<Unfinished> readings) {
    SlotLayout layout = SlotLayout.of(column.slotBits());
    List<BigInteger> packed =
        readings.stream()
            .map(
                reading ->
                    layout.pack(
                        column.slots().stream()
                            .map(
                                slot ->
                                    slot.derive(
                                        reading.values().get(contract.indexOf(slot.field()))))
                            .toArray(BigInteger[]::new)))
            .toList();
    List<byte[]> ciphertexts =
        switch (column.key().scheme()) {
          case PLAIN ->
              packed.stream()
                  .map(number -> TwosComplement.toBytes(number, Envelopes.plainPackedBytes(column)))
                  .toList();
          case SAHE ->
              IntStream.range(0, packed.size())
                  .mapToObj(i -> mask(place, column, readings.get(i), packed.get(i)))
                  .toList();
          default -> requireNonNull(publicKeyCiphers.get(place)).apply(packed);
        };
    for (int i = 0; i < readings.size(); i++) {
      readings
          .get(i)
          .entry()
          .getReadingBuilder()
          .setColumns(place, ByteString.copyFrom(ciphertexts.get(i)));
    }
  }

  private byte[] mask(int place, Column.Packed column, Unfinished reading, BigInteger packed) {
    EncryptedReading identity = reading.entry().getReading();
    return reading
        .sender()
        .masks
        .computeIfAbsent(
            place,
            absent ->
                new SaheEncryptor(
                    new MaskKey(to.keySet(), to.keyOf(column))
                        .forSender(identity.getDevice().toByteArray()),
                    PackedForms.sahe(column, to.keySet()),
                    PackedForms.saheSession(identity.getBoot().toByteArray(), 0, place),
                    PackedForms.saheContext(contractId)))
        .mask(identity.getSequence(), packed);
  }
}
