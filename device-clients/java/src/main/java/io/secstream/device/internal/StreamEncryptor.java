package io.secstream.device.internal;

import com.google.protobuf.ByteString;
import io.secstream.crypto.Backend;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.SaheEncryptor;
import io.secstream.crypto.key.SenderKey;
import io.secstream.crypto.key.SmheEncryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.SearchCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.schema.InvalidReadingException;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.security.SecureRandom;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Follows one stream's contract for one boot of a device. Not thread-safe. */
public final class StreamEncryptor {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final byte[] NO_ASSOCIATED_DATA = {};

  private interface ColumnWriter {
    void write(List<Value> reading, long sequence, Draft draft);
  }

  private final String name;
  private final ByteString pseudonym;
  private final TagKey tagKey;
  private final long bundleKeySet;
  private final long keySet;
  private final DeviceContract contract;

  private final long contractId;
  private final ByteString boot;
  private final int timeIndex;
  private final List<ColumnWriter> writers = new ArrayList<>();
  private long nextSequence;

  public StreamEncryptor(DeviceBundle bundle, DeviceContract contract, SharedCiphers ciphers) {
    this.name = bundle.name();
    this.pseudonym = bundle.pseudonym();
    this.tagKey = bundle.tagKey(contract.stream());
    this.bundleKeySet = bundle.keys().id();
    this.keySet = contract.plaintext() ? Envelopes.NO_KEY_SET : bundle.keys().id();
    this.contract = contract;

    this.contractId = ciphers.contractId(contract);
    this.timeIndex = contract.indexOf(contract.timeField());
    byte[] bootId = new byte[Envelopes.BOOT_BYTES];
    RANDOM.nextBytes(bootId);
    this.boot = ByteString.copyFrom(bootId);
    for (Column column : contract.columns()) {
      writers.add(
          column instanceof Column.Packed packed
              ? packedWriter(packed, writers.size(), bundle.keys(), ciphers)
              : singleWriter((Column.Single) column, writers.size(), bundle.keys(), ciphers));
    }
  }

  /** The name under which the key manager knows the sender of a reading. */
  public static String deviceName(DeviceContract contract, List<Value> reading) {
    String field = contract.deviceField();
    return field == null ? "" : reading.get(contract.indexOf(field)).toText(ZoneOffset.UTC);
  }

  /** That of its bundle, whether or not encryption is on. */
  long keySet() {
    return bundleKeySet;
  }

  public DeviceContract contract() {
    return contract;
  }

  /**
   * Checks a reading, given in the order of the contract's fields, and starts its envelope.
   *
   * @throws InvalidReadingException if it does not fit; it then takes no sequence number
   */
  public Draft draft(List<Value> values) {
    List<Value> reading = contract.derive(values);
    // The cloud may group by pseudonym in place of this field, so the two must agree.
    if (contract.deviceField() != null && !deviceName(contract, reading).equals(name)) {
      throw new InvalidReadingException(
          contract.deviceField() + ": this device's keys are for '" + name + "'");
    }
    long sequence = nextSequence++;
    long timeMillis = ((Value.Time) reading.get(timeIndex)).epochMillis();
    Draft draft =
        new Draft(
            contract.topic().name(),
            Envelopes.partitionOf(pseudonym, contract.topic().partitions()),
            tagKey,
            EncryptedReading.newBuilder()
                .setContract(contractId)
                .setKeySet(keySet)
                .setDevice(pseudonym)
                .setBoot(boot)
                .setSequence(sequence)
                .setPaneStartMillis(contract.paneStartMillis(timeMillis)));
    for (ColumnWriter writer : writers) {
      writer.write(reading, sequence, draft);
    }
    return draft;
  }

  private ColumnWriter singleWriter(
      Column.Single column, int place, HeldKeys keys, SharedCiphers ciphers) {
    int field = contract.indexOf(column.field());
    ValueCodec codec = column.codec();
    Function<List<Value>, byte[]> encode = reading -> codec.encode(reading.get(field));
    return switch (contract.schemeInForce(column)) {
      case PLAIN -> (reading, sequence, draft) -> draft.addColumn(encode.apply(reading));
      case DET -> {
        AesSiv cipher = ciphers.deterministic(keys, column.key());
        yield (reading, sequence, draft) ->
            draft.addColumn(cipher.encrypt(encode.apply(reading), NO_ASSOCIATED_DATA));
      }
      case ORE -> {
        OrderCipher cipher = ciphers.ordered(keys, column);
        yield (reading, sequence, draft) -> draft.addColumn(cipher.encrypt(reading.get(field)));
      }
      case SEARCH -> {
        SearchCipher cipher = ciphers.searchable(keys, column);
        yield (reading, sequence, draft) -> draft.addColumn(cipher.encrypt(reading.get(field)));
      }
      case ELGAMAL, SMHE -> {
        Function<List<BigInteger>, List<byte[]>> cipher =
            multiplicative(column, place, keys, ciphers);
        int scale = ((ValueType.Numeric) column.encoding()).scale();
        yield (reading, sequence, draft) -> {
          Value units = Numbers.round(reading.get(field), scale, RoundingMode.UNNECESSARY);
          draft.addColumn(ProductForms.join(cipher.apply(ProductForms.plaintexts(units))));
        };
      }
      case RANDOM -> {
        BootCipher cipher =
            new BootCipher(keys.get(column.key()), boot, contract.stream(), contractId);
        yield (reading, sequence, draft) ->
            draft.addColumn(cipher.encrypt(place, sequence, encode.apply(reading)));
      }
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP, SAHE, EC_ELGAMAL, PANE ->
          throw unusable(column);
    };
  }

  private Function<List<BigInteger>, List<byte[]>> multiplicative(
      Column.Single column, int place, HeldKeys keys, SharedCiphers ciphers) {
    if (column.key().scheme() == Scheme.ELGAMAL) {
      return ciphers.elGamal(keys, column.key())::encrypt;
    }
    return new SmheEncryptor(
            new SenderKey(keySet, pseudonym.toByteArray(), keys.get(column.key())),
            ProductForms.smhe(keySet),
            PackedForms.saheSession(boot.toByteArray(), 0, place),
            PackedForms.saheContext(contractId),
            Backend.active())
        ::encrypt;
  }

  private ColumnWriter packedWriter(
      Column.Packed column, int place, HeldKeys keys, SharedCiphers ciphers) {
    SlotLayout layout = SlotLayout.of(column.slotBits());
    int[] fields =
        column.slots().stream().mapToInt(slot -> contract.indexOf(slot.field())).toArray();
    Function<List<Value>, BigInteger> pack =
        reading -> {
          BigInteger[] slots = new BigInteger[fields.length];
          Arrays.setAll(slots, i -> column.slots().get(i).derive(reading.get(fields[i])));
          return layout.pack(slots);
        };
    return switch (contract.schemeInForce(column)) {
      case PLAIN -> {
        int widthBytes = Envelopes.plainPackedBytes(column);
        yield (reading, sequence, draft) ->
            draft.addColumn(TwosComplement.toBytes(pack.apply(reading), widthBytes));
      }
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP, EC_ELGAMAL -> {
        PublicKeyCipher cipher = ciphers.publicKey(keys, column);
        yield (reading, sequence, draft) -> draft.addBlank(cipher, pack.apply(reading));
      }
      case SAHE -> {
        SaheEncryptor cipher =
            new SaheEncryptor(
                new SenderKey(keySet, pseudonym.toByteArray(), keys.get(column.key())),
                PackedForms.sahe(column, keySet),
                PackedForms.saheSession(boot.toByteArray(), 0, place),
                PackedForms.saheContext(contractId));
        yield (reading, sequence, draft) ->
            draft.addColumn(cipher.mask(sequence, pack.apply(reading)));
      }
      default -> throw unusable(column);
    };
  }

  private static FormatException unusable(Column column) {
    return new FormatException(
        "the contract asks for a column that a " + column.key() + " cannot hold");
  }
}
