package io.secstream.keymanager.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.key.AesGcm;
import io.secstream.crypto.key.AesSiv;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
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

/**
 * The keys of one group in one epoch. All are derived from one random secret, by scheme and family,
 * so forgetting that secret destroys the epoch and no two families ever share a key.
 */
public final class KeySet {
  private static final int SEED_BYTES = 32;

  private final long id;
  private final String group;
  private final int epoch;
  private final SecretBytes secret;
  private final Function<SecretBytes, PaillierPrivateKey> paillierFromSeed;
  private final Map<KeyFamily, PaillierPrivateKey> paillierKeys = new ConcurrentHashMap<>();

  KeySet(
      long id,
      String group,
      int epoch,
      SecretBytes secret,
      Function<SecretBytes, PaillierPrivateKey> paillierFromSeed) {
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

  PublicKeySet forCloud(Set<KeyFamily> families) {
    Map<KeyFamily, PaillierPublicKey> keys = new HashMap<>();
    for (KeyFamily family : families) {
      if (family.scheme() == Scheme.PAILLIER) {
        keys.put(family, paillier(family).publicKey());
      }
    }
    return new PublicKeySet(id, keys);
  }

  HeldKeys forDevice(Set<KeyFamily> families, ByteString pseudonym) {
    return held(
        families,
        family ->
            switch (family.scheme()) {
              case PAILLIER -> SecretBytes.copyOf(paillier(family).publicKey().toBytes());
              case RANDOM -> BootCipher.deviceKey(fullKey(family), pseudonym);
              default -> fullKey(family);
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
      case PAILLIER -> paillier(family).toBytes();
      case DET -> derive(family, AesSiv.KEY_BYTES);
      case RANDOM -> derive(family, AesGcm.KEY_BYTES);
      case PANE, PLAIN -> throw new IllegalArgumentException("there is no " + family);
    };
  }

  /** Kept once found, since finding the primes takes a noticeable time. */
  private PaillierPrivateKey paillier(KeyFamily family) {
    return paillierKeys.computeIfAbsent(
        family, absent -> paillierFromSeed.apply(derive(absent, SEED_BYTES)));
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
