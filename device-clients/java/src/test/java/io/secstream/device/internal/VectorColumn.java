package io.secstream.device.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.crypto.Backend;
import io.secstream.crypto.evaluate.EcElGamalCiphertext;
import io.secstream.crypto.evaluate.EcElGamalParameters;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.evaluate.PaillierCiphertext;
import io.secstream.crypto.evaluate.SaheParameters;
import io.secstream.crypto.evaluate.SaheSum;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.EcElGamalDecryptor;
import io.secstream.crypto.key.EcElGamalEncryptor;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.ElGamalEncryptor;
import io.secstream.crypto.key.ElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SaheDecryptor;
import io.secstream.crypto.key.SaheEncryptor;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.key.SenderKey;
import io.secstream.crypto.key.SmheEncryptor;
import io.secstream.protocol.internal.codec.Contracts;
import io.secstream.protocol.internal.codec.PackedForms;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.OrderCipher;
import io.secstream.protocol.internal.keys.secret.SearchCipher;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.SchemeId;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One column of the shared vectors, under the ciphers that {@link StreamEncryptor} would pick. */
final class VectorColumn {
  private static final long KEY_SET = 5;

  /** The plaintext is null for NULL. */
  interface Encryption {
    byte[] of(long sequence, byte @Nullable [] plain);
  }

  /** Adds ciphertexts that have the sequence numbers from zero on, and decrypts the sum. */
  interface Sum {
    BigInteger of(byte[] first, byte[] second);
  }

  private final Map<String, String> fields;
  private final SecretBytes seed;
  private final Scheme scheme;
  private final FixedRandomness randomness = new FixedRandomness();
  private final Encryption encryption;
  private byte[] key;
  private @Nullable Sum sum;

  VectorColumn(String name, int schemeId, Map<String, String> fields)
      throws GeneralSecurityException {
    this.fields = fields;
    this.seed =
        SecretBytes.copyOf(MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8)));
    this.scheme = Contracts.fromWire(SchemeId.forNumber(schemeId));
    this.key = bytes("key");
    this.encryption =
        switch (scheme) {
          case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP -> paillier(name);
          case SAHE -> sahe();
          case EC_ELGAMAL -> ecElGamal();
          case ELGAMAL -> elGamal();
          case SMHE -> smhe();
          case DET -> siv();
          case RANDOM -> gcm();
          case ORE -> ore();
          case SEARCH -> search();
          default -> throw new IllegalArgumentException(scheme + " has no vectors");
        };
  }

  static byte[] hex(String word) {
    return word.equals("-") ? new byte[0] : HexFormat.of().parseHex(word);
  }

  Scheme scheme() {
    return scheme;
  }

  /** What a device holds. */
  byte[] key() {
    return key;
  }

  Optional<Sum> sum() {
    return Optional.ofNullable(sum);
  }

  byte[] encrypt(long sequence, byte @Nullable [] plain, byte[] random) {
    return randomness.drawing(random, () -> encryption.of(sequence, plain));
  }

  private Encryption paillier(String name) {
    String size = name.substring(name.indexOf('-') + 1);
    int bits = scheme == Scheme.PAILLIER_SUBGROUP ? 2048 : Integer.parseInt(size);
    PaillierPrivateKey secret =
        scheme == Scheme.PAILLIER_SUBGROUP
            ? PaillierPrivateKey.deriveSubgroup(seed, bits)
            : bits < 2048 ? ShortKeys.paillier(seed, bits) : PaillierPrivateKey.derive(seed, bits);
    key = secret.publicKey().toBytes();
    Function<byte[], PaillierCiphertext> parse =
        bytes -> PaillierCiphertext.parse(secret.publicKey(), bytes, BigInteger.valueOf(100));
    sum =
        (first, second) ->
            new PaillierDecryptor(secret).decrypt(parse.apply(first).add(parse.apply(second)));
    // IFMA would draw for eight ciphertexts at once. All back ends give the same bytes.
    PaillierEncryptor cipher =
        randomness.make(() -> new PaillierEncryptor(secret.publicKey(), Backend.BIG_INTEGER));
    return (sequence, plain) -> cipher.encrypt(number(plain));
  }

  private Encryption sahe() {
    SaheParameters parameters = SaheParameters.of(KEY_SET, (int) count("total_bits"));
    SaheEncryptor cipher = new SaheEncryptor(senderKey(), parameters, session(), context());
    sum =
        (first, second) -> {
          SaheSum total = new SaheSum(parameters);
          total.add(cipher.series(), 0, first, 0);
          total.add(cipher.series(), 1, second, 0);
          return new SaheDecryptor(new MaskKey(KEY_SET, seed), parameters, context())
              .decrypt(total.read());
        };
    return (sequence, plain) -> cipher.mask(sequence, number(plain));
  }

  private Encryption ecElGamal() {
    EcElGamalPrivateKey secret = EcElGamalPrivateKey.derive(seed);
    EcElGamalParameters parameters =
        EcElGamalParameters.of((int) count("value_bits"), count("max_terms"));
    key = secret.publicKey().toBytes();
    Function<byte[], EcElGamalCiphertext> parse =
        bytes ->
            EcElGamalCiphertext.parse(
                secret.publicKey(), parameters, bytes, BigInteger.valueOf(100));
    sum =
        (first, second) ->
            new EcElGamalDecryptor(secret, parameters)
                .decrypt(parse.apply(first).add(parse.apply(second)));
    EcElGamalEncryptor cipher =
        randomness.make(() -> new EcElGamalEncryptor(secret.publicKey(), parameters));
    return (sequence, plain) -> cipher.encrypt(number(plain));
  }

  private Encryption elGamal() {
    ElGamalPublicKey open = ElGamalPrivateKey.derive(seed, ProductForms.GROUP_BITS).publicKey();
    key = open.toBytes();
    ElGamalEncryptor cipher = randomness.make(() -> new ElGamalEncryptor(open));
    return (sequence, plain) ->
        ProductForms.join(cipher.encrypt(ProductForms.plaintexts(value(plain))));
  }

  private Encryption smhe() {
    SmheEncryptor cipher =
        new SmheEncryptor(
            senderKey(), ProductForms.smhe(KEY_SET), session(), context(), Backend.active());
    return (sequence, plain) -> {
      List<BigInteger> halves = ProductForms.plaintexts(value(plain));
      // The readings that the file skips take their ids too.
      while (cipher.nextId() < 2 * sequence) {
        cipher.encrypt(halves);
      }
      return ProductForms.join(cipher.encrypt(halves));
    };
  }

  private Encryption siv() {
    AesSiv cipher = new AesSiv(SecretBytes.copyOf(key));
    return (sequence, plain) -> cipher.encrypt(requireNonNull(plain), new byte[0]);
  }

  private Encryption gcm() {
    BootCipher cipher =
        new BootCipher(
            SecretBytes.copyOf(key),
            ByteString.copyFrom(bytes("boot")),
            new String(bytes("stream"), UTF_8),
            count("contract"));
    return (sequence, plain) ->
        cipher.encrypt((int) count("place"), sequence, requireNonNull(plain));
  }

  private Encryption ore() {
    ValueType type = new ValueType.Numeric(0, number(bytes("min")), number(bytes("max")));
    OrderCipher cipher =
        new OrderCipher(
            SecretBytes.copyOf(key), new Column.Single(new KeyFamily(scheme, "f"), "f", type));
    return (sequence, plain) -> cipher.encrypt(value(plain));
  }

  private Encryption search() {
    Column.Single column =
        Column.searchable(
            new KeyFamily(scheme, "f"),
            "f",
            new ValueType.Textual((int) count("max_plain_bytes")),
            new String(bytes("delimiter"), UTF_8));
    SearchCipher cipher = randomness.make(() -> new SearchCipher(SecretBytes.copyOf(key), column));
    return (sequence, plain) ->
        cipher.encrypt(plain == null ? Value.ofNull() : new Value.Text(new String(plain, UTF_8)));
  }

  private SenderKey senderKey() {
    SenderKey sender = new MaskKey(KEY_SET, seed).forSender(bytes("pseudonym"));
    key = sender.secret().reveal();
    return sender;
  }

  private byte[] session() {
    return PackedForms.saheSession(bytes("boot"), 0, (int) count("place"));
  }

  private byte[] context() {
    return PackedForms.saheContext(count("contract"));
  }

  private byte[] bytes(String field) {
    return hex(requireNonNull(fields.get(field), field));
  }

  private long count(String field) {
    return Long.parseUnsignedLong(requireNonNull(fields.get(field), field));
  }

  private static BigInteger number(byte @Nullable [] plain) {
    return new BigInteger(requireNonNull(plain));
  }

  private static Value value(byte @Nullable [] plain) {
    return plain == null ? Value.ofNull() : new Value.Decimal(new BigDecimal(number(plain)));
  }
}
