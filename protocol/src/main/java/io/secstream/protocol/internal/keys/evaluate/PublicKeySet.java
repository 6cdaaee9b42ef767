package io.secstream.protocol.internal.keys.evaluate;

import com.google.protobuf.ByteString;
import io.secstream.crypto.InvalidKeyMaterialException;
import io.secstream.crypto.evaluate.EcElGamalPublicKey;
import io.secstream.crypto.evaluate.ElGamalPublicKey;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.codec.KeyBundles;
import io.secstream.protocol.internal.codec.KeyEntries;
import io.secstream.protocol.internal.codec.PlainConstants;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.wire.EncryptedConstant;
import io.secstream.protocol.internal.wire.KeyBundle;
import io.secstream.protocol.internal.wire.KeySetEntry;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * All that the cloud knows of a key set: its id, the public keys that it computes under, and the
 * plan's constants as the key set encrypts them, by their ids.
 */
public record PublicKeySet(
    long id,
    Map<KeyFamily, PaillierPublicKey> paillierKeys,
    Map<KeyFamily, EcElGamalPublicKey> ecElGamalKeys,
    Map<KeyFamily, ElGamalPublicKey> elGamalKeys,
    Map<String, ByteString> constants,
    int generation) {

  public PublicKeySet {
    paillierKeys = Map.copyOf(paillierKeys);
    ecElGamalKeys = Map.copyOf(ecElGamalKeys);
    elGamalKeys = Map.copyOf(elGamalKeys);
    constants = Map.copyOf(constants);
  }

  /** One for the contracts of an app's first plan. */
  public PublicKeySet(
      long id,
      Map<KeyFamily, PaillierPublicKey> paillierKeys,
      Map<KeyFamily, EcElGamalPublicKey> ecElGamalKeys,
      Map<KeyFamily, ElGamalPublicKey> elGamalKeys,
      Map<String, ByteString> constants) {
    this(id, paillierKeys, ecElGamalKeys, elGamalKeys, constants, 0);
  }

  /** What stands for a key set when encryption is off, and none is published. */
  public static PublicKeySet unencrypted(Plan plan) {
    Map<String, ByteString> constants = new HashMap<>();
    for (Constant constant : plan.constants()) {
      Column column = plan.contract(constant.stream()).columns().get(constant.column());
      constants.put(constant.id(), PlainConstants.encode(column, constant.value()));
    }
    return new PublicKeySet(
        Envelopes.NO_KEY_SET, Map.of(), Map.of(), Map.of(), constants, plan.generation());
  }

  /** Whether it has what the cloud needs for the family, which for a symmetric one is nothing. */
  public boolean serves(KeyFamily family) {
    return !hasPublicKey(family)
        || paillierKeys.containsKey(family)
        || ecElGamalKeys.containsKey(family)
        || elGamalKeys.containsKey(family);
  }

  /** The same key set with only these families' keys, and no constants. */
  public PublicKeySet onlyFor(Set<KeyFamily> families) {
    return new PublicKeySet(
        id,
        only(paillierKeys, families),
        only(ecElGamalKeys, families),
        only(elGamalKeys, families),
        Map.of(),
        generation);
  }

  /** How errors and logs name a key set. */
  public static String label(long id) {
    return "key set " + HexFormat.of().toHexDigits(id);
  }

  /** This key set alone, as a record of the keys topic. */
  public byte[] toBundle() {
    KeySetEntry.Builder entry = KeySetEntry.newBuilder().setId(id).setGeneration(generation);
    Map<KeyFamily, byte[]> material = new HashMap<>();
    paillierKeys.forEach((family, key) -> material.put(family, key.toBytes()));
    ecElGamalKeys.forEach((family, key) -> material.put(family, key.toBytes()));
    elGamalKeys.forEach((family, key) -> material.put(family, key.toBytes()));
    KeyEntries.write(material, bytes -> bytes, entry);
    new TreeMap<>(constants)
        .forEach(
            (name, data) ->
                entry.addConstants(EncryptedConstant.newBuilder().setId(name).setData(data)));
    return KeyBundles.write(KeyBundle.newBuilder().setCloud(true).addKeySets(entry));
  }

  public static List<PublicKeySet> parseBundle(byte[] bytes) {
    KeyBundle bundle = KeyBundles.read(bytes);
    if (!bundle.getCloud()) {
      throw Format.KEY_BUNDLE.malformed("it was not made for the cloud");
    }
    return bundle.getKeySetsList().stream().map(PublicKeySet::fromWire).toList();
  }

  private static PublicKeySet fromWire(KeySetEntry entry) {
    Map<KeyFamily, PaillierPublicKey> paillier = new HashMap<>();
    Map<KeyFamily, EcElGamalPublicKey> ecElGamal = new HashMap<>();
    Map<KeyFamily, ElGamalPublicKey> elGamal = new HashMap<>();
    KeyEntries.read(entry, PublicKeySet::requirePublic)
        .forEach(
            (family, material) -> {
              if (family.scheme().isPaillier()) {
                paillier.put(family, parse(family, material, PaillierPublicKey::parse));
              } else if (family.scheme() == Scheme.ELGAMAL) {
                elGamal.put(family, parse(family, material, ElGamalPublicKey::parse));
              } else {
                ecElGamal.put(family, parse(family, material, EcElGamalPublicKey::parse));
              }
            });
    Map<String, ByteString> constants = new HashMap<>();
    for (EncryptedConstant constant : entry.getConstantsList()) {
      if (constants.put(constant.getId(), constant.getData()) != null) {
        throw Format.KEY_BUNDLE.malformed("it has the constant '" + constant.getId() + "' twice");
      }
    }
    return new PublicKeySet(
        entry.getId(), paillier, ecElGamal, elGamal, constants, entry.getGeneration());
  }

  private static <K> Map<KeyFamily, K> only(Map<KeyFamily, K> keys, Set<KeyFamily> families) {
    Map<KeyFamily, K> kept = new HashMap<>(keys);
    kept.keySet().retainAll(families);
    return kept;
  }

  private static boolean hasPublicKey(KeyFamily family) {
    return family.scheme().isPaillier()
        || family.scheme() == Scheme.EC_ELGAMAL
        || family.scheme() == Scheme.ELGAMAL;
  }

  private static byte[] requirePublic(KeyFamily family, byte[] material) {
    if (!hasPublicKey(family)) {
      throw Format.KEY_BUNDLE.malformed("the cloud must not get the " + family);
    }
    return material;
  }

  private static <K> K parse(KeyFamily family, byte[] material, Function<byte[], K> parser) {
    try {
      return parser.apply(material);
    } catch (InvalidKeyMaterialException e) {
      throw Format.KEY_BUNDLE.malformed("its " + family + " is unusable. " + e.getMessage());
    }
  }
}
