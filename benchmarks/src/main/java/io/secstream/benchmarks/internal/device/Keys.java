package io.secstream.benchmarks.internal.device;

import com.google.protobuf.ByteString;
import io.secstream.crypto.Backend;
import io.secstream.crypto.Fraction;
import io.secstream.crypto.Series;
import io.secstream.crypto.SlotLayout;
import io.secstream.crypto.evaluate.ElGamalCiphertext;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.evaluate.SaheSum;
import io.secstream.crypto.evaluate.SearchCiphertext;
import io.secstream.crypto.evaluate.SearchToken;
import io.secstream.crypto.evaluate.SmheCiphertext;
import io.secstream.crypto.evaluate.SmheParameters;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.EcElGamalDecryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.ElGamalDecryptor;
import io.secstream.crypto.key.ElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SaheDecryptor;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.key.SmheDecryptor;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.keys.ingress.TagKey;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.SearchCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Tokens;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.EncryptedReading;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** One device's keys under every scheme, and the trusted side, which opens what it sends. */
final class Keys {
  private static final long KEY_SET = 5;
  private static final String DEVICE = "home-7";
  private static final BigInteger FACTOR_BOUND = BigInteger.ONE.shiftLeft(Integer.SIZE);

  private final SecretBytes seed = SecretBytes.random(MaskKey.KEY_BYTES);
  private final SecretBytes groupKey = SecretBytes.random(AesSiv.KEY_BYTES);
  private final ByteString pseudonym =
      ByteString.copyFrom(SecretBytes.random(Envelopes.PSEUDONYM_BYTES).reveal());
  private final MaskKey maskKey = new MaskKey(KEY_SET, seed);
  private final Map<Scheme, PaillierPrivateKey> paillier = new EnumMap<>(Scheme.class);
  private final boolean shortPaillier;

  Keys(boolean shortPaillier) {
    this.shortPaillier = shortPaillier;
  }

  ByteString pseudonym() {
    return pseudonym;
  }

  SecretBytes ofDevice(Scheme scheme) {
    return switch (scheme) {
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP ->
          SecretBytes.copyOf(paillier(scheme).publicKey().toBytes());
      case EC_ELGAMAL -> SecretBytes.copyOf(EcElGamalPrivateKey.derive(seed).publicKey().toBytes());
      case ELGAMAL -> SecretBytes.copyOf(elGamal().publicKey().toBytes());
      case SAHE, SMHE, RANDOM -> maskKey.forSender(pseudonym.toByteArray()).secret();
      case DET -> groupKey;
      default -> seed;
    };
  }

  DeviceBundle bundle(DeviceContract contract) {
    Map<KeyFamily, SecretBytes> material =
        contract.keyFamilies().stream()
            .collect(Collectors.toMap(family -> family, family -> ofDevice(family.scheme())));
    return new DeviceBundle(
        DEVICE,
        pseudonym,
        List.of(contract),
        new HeldKeys(KEY_SET, "group", 1, material),
        Map.of(
            contract.stream(),
            TagKey.fromWire(ByteString.copyFrom(SecretBytes.random(32).reveal()))));
  }

  /** Whether a column of the reading decrypts to the contract's fields, given in its order. */
  boolean opens(DeviceContract contract, EncryptedReading sent, int place, List<Value> reading) {
    byte[] bytes = sent.getColumns(place).toByteArray();
    if (contract.columns().get(place) instanceof Column.Packed packed) {
      return sum(packed, sent, place, bytes).equals(pack(contract, packed, reading));
    }
    Column.Single column = (Column.Single) contract.columns().get(place);
    Value value = reading.get(contract.indexOf(column.field()));
    Scheme scheme = column.key().scheme();
    SecretBytes key = ofDevice(scheme);
    return switch (scheme) {
      case DET -> column.codec().decode(new AesSiv(key).decrypt(bytes, new byte[0])).equals(value);
      case RANDOM ->
          column
              .codec()
              .decode(
                  new BootCipher(key, sent.getBoot(), contract.stream(), sent.getContract())
                      .decrypt(place, sent.getSequence(), bytes))
              .equals(value);
      case ORE -> new OrderCipher(key, column).decrypt(bytes).equals(value);
      case SEARCH ->
          holdsJust(
              new SearchCipher(key, column), SearchCiphertext.parse(bytes), (Value.Text) value);
      case ELGAMAL, SMHE ->
          ProductForms.split(bytes).stream()
              .map(half -> factor(scheme, sent, half))
              .toList()
              .equals(
                  ProductForms.plaintexts(value).stream()
                      .map(units -> new Fraction(units, BigInteger.ONE))
                      .toList());
      default -> throw new IllegalArgumentException(scheme + " is no scheme of a single column");
    };
  }

  static BigInteger pack(DeviceContract contract, Column.Packed column, List<Value> reading) {
    return SlotLayout.of(column.slotBits())
        .pack(
            column.slots().stream()
                .map(slot -> slot.derive(reading.get(contract.indexOf(slot.field()))))
                .toArray(BigInteger[]::new));
  }

  private BigInteger sum(Column.Packed column, EncryptedReading sent, int place, byte[] bytes) {
    Scheme scheme = column.key().scheme();
    if (scheme == Scheme.EC_ELGAMAL) {
      return new EcElGamalDecryptor(EcElGamalPrivateKey.derive(seed), PackedForms.ecElGamal(column))
          .decrypt(bytes, 1);
    }
    if (scheme != Scheme.SAHE) {
      return new PaillierDecryptor(paillier(scheme)).decrypt(bytes);
    }
    SaheParameters parameters = PackedForms.sahe(column, KEY_SET);
    SaheSum sum = new SaheSum(parameters);
    byte[] session = PackedForms.saheSession(sent.getBoot().toByteArray(), 0, place);
    sum.add(new Series(pseudonym.toByteArray(), session), sent.getSequence(), bytes, 0);
    return new SaheDecryptor(maskKey, parameters, PackedForms.saheContext(sent.getContract()))
        .decrypt(sum.read());
  }

  private Fraction factor(Scheme scheme, EncryptedReading sent, byte[] half) {
    if (scheme == Scheme.ELGAMAL) {
      ElGamalPrivateKey key = elGamal();
      return new ElGamalDecryptor(key)
          .decrypt(ElGamalCiphertext.parse(key.publicKey(), half, FACTOR_BOUND));
    }
    SmheParameters parameters = ProductForms.smhe(KEY_SET);
    return new SmheDecryptor(
            maskKey, parameters, PackedForms.saheContext(sent.getContract()), Backend.active())
        .decrypt(SmheCiphertext.parse(parameters, half, FACTOR_BOUND));
  }

  private static boolean holdsJust(SearchCipher cipher, SearchCiphertext sent, Value.Text text) {
    Set<String> tokens = Set.copyOf(Tokens.of(text.value(), ""));
    return sent.size() == tokens.size()
        && tokens.stream()
            .allMatch(
                token ->
                    sent.contains(SearchToken.parse(cipher.searchToken(new Value.Text(token)))));
  }

  private ElGamalPrivateKey elGamal() {
    return ElGamalPrivateKey.derive(seed, ProductForms.GROUP_BITS);
  }

  private PaillierPrivateKey paillier(Scheme kind) {
    return paillier.computeIfAbsent(
        kind,
        absent ->
            shortPaillier
                ? ShortKeys.paillier(seed, 1024)
                : kind == Scheme.PAILLIER_SUBGROUP
                    ? PaillierPrivateKey.deriveSubgroup(seed, kind.paillierBits())
                    : PaillierPrivateKey.derive(seed, kind.paillierBits()));
  }
}
