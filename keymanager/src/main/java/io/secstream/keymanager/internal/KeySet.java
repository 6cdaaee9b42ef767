package io.secstream.keymanager.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.ElGamalPrivateKey;
import io.secstream.crypto.key.MaskKey;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.ProductForms;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.keys.secret.BootCipher;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one group in one epoch. All are derived from one random secret, by scheme and family,
 * so forgetting that secret destroys the epoch and no two families ever share a key.
 */
public final class KeySet {
  private static final int SEED_BYTES = 32;

  private final long id;
  private final String group;
  private final int epoch;
  private final int generation;
  private final SecretBytes secret;
  private final PaillierKeys paillierFromSeed;
  private final Map<KeyFamily, PaillierPrivateKey> paillierKeys = new ConcurrentHashMap<>();
  private final Map<KeyFamily, ElGamalPrivateKey> elGamalKeys = new ConcurrentHashMap<>();
  private final Map<KeyFamily, EcElGamalPrivateKey> curveKeys = new ConcurrentHashMap<>();

  private @Nullable KeySet rekeyed;

  /** Makes the key of one of the Paillier schemes. */
  interface PaillierKeys {
    PaillierPrivateKey derive(Scheme scheme, SecretBytes seed);
  }

  KeySet(
      long id,
      String group,
      int epoch,
      int generation,
      SecretBytes secret,
      PaillierKeys paillierFromSeed) {
    this.generation = generation;
    this.id = id;
    this.group = group;
    this.epoch = epoch;
    this.secret = secret;
    this.paillierFromSeed = paillierFromSeed;
  }

  public long id() {
    return id;
  }

  public String group() {
    return group;
  }

  public int epoch() {
    return epoch;
  }

  /** That of the contracts that it serves. */
  public int generation() {
    return generation;
  }

  /**
   * The keys that stored readings are moved to. They end with the epoch, and no device gets them.
   */
  public synchronized KeySet rekeyed() {
    if (rekeyed == null) {
      // A family's context has two parts, so none leads to this secret.
      SecretBytes other = secret.derive(SEED_BYTES, "history".getBytes(UTF_8));
      rekeyed = new KeySet(id, group, epoch, generation, other, paillierFromSeed);
    }
    return rekeyed;
  }

  PublicKeySet forCloud(Set<KeyFamily> families, Map<String, ByteString> constants) {
    Map<KeyFamily, PaillierPublicKey> keys = new HashMap<>();
    Map<KeyFamily, EcElGamalPublicKey> curveKeys = new HashMap<>();
    Map<KeyFamily, ElGamalPublicKey> elGamalKeys = new HashMap<>();
    for (KeyFamily family : families) {
      if (family.scheme().isPaillier()) {
        keys.put(family, paillier(family).publicKey());
      } else if (family.scheme() == Scheme.EC_ELGAMAL) {
        curveKeys.put(family, ecElGamal(family).publicKey());
      } else if (family.scheme() == Scheme.ELGAMAL) {
        elGamalKeys.put(family, elGamal(family).publicKey());
      }
    }
    return new PublicKeySet(id, keys, curveKeys, elGamalKeys, constants, generation);
  }

  HeldKeys forDevice(Set<KeyFamily> families, ByteString pseudonym) {
    return held(
        families,
        family ->
            switch (family.scheme()) {
              case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP ->
                  SecretBytes.copyOf(paillier(family).publicKey().toBytes());
              case EC_ELGAMAL -> SecretBytes.copyOf(ecElGamal(family).publicKey().toBytes());
              case ELGAMAL -> SecretBytes.copyOf(elGamal(family).publicKey().toBytes());
              case SAHE, SMHE ->
                  new MaskKey(id, fullKey(family)).forSender(pseudonym.toByteArray()).secret();
              case RANDOM -> BootCipher.deviceKey(fullKey(family), pseudonym);
              case DET, ORE, SEARCH, PANE, PLAIN -> fullKey(family);
            });
  }

  HeldKeys forTrustedTier(Set<KeyFamily> families) {
    return held(families, this::fullKey);
  }

  private HeldKeys held(Set<KeyFamily> families, Function<KeyFamily, SecretBytes> material) {
    return new HeldKeys(
        id, group, epoch, families.stream().collect(Collectors.toMap(family -> family, material)));
  }

  private SecretBytes fullKey(KeyFamily family) {
    return switch (family.scheme()) {
      case PAILLIER, PAILLIER_3072, PAILLIER_SUBGROUP -> paillier(family).toBytes();
      case EC_ELGAMAL -> ecElGamal(family).toBytes();
      case ELGAMAL -> elGamal(family).toBytes();
      case SAHE, SMHE -> derive(family, MaskKey.KEY_BYTES);
      case DET -> derive(family, AesSiv.KEY_BYTES);
      case ORE, SEARCH -> derive(family, SEED_BYTES);
      case RANDOM -> derive(family, AesGcm.KEY_BYTES);
      case PANE, PLAIN -> throw new IllegalArgumentException("there is no " + family);
    };
  }

  /** Kept once found, since finding the primes takes a noticeable time. */
  private PaillierPrivateKey paillier(KeyFamily family) {
    return paillierKeys.computeIfAbsent(
        family, absent -> paillierFromSeed.derive(family.scheme(), derive(family, SEED_BYTES)));
  }

  private ElGamalPrivateKey elGamal(KeyFamily family) {
    return elGamalKeys.computeIfAbsent(
        family,
        absent -> ElGamalPrivateKey.derive(derive(family, SEED_BYTES), ProductForms.GROUP_BITS));
  }

  private EcElGamalPrivateKey ecElGamal(KeyFamily family) {
    return curveKeys.computeIfAbsent(
        family, absent -> EcElGamalPrivateKey.derive(derive(family, SEED_BYTES)));
  }

  private SecretBytes derive(KeyFamily family, int sizeBytes) {
    return secret.derive(
        sizeBytes, family.scheme().label().getBytes(UTF_8), family.name().getBytes(UTF_8));
  }

  @Override
  public String toString() {
    return PublicKeySet.label(id);
  }
}
