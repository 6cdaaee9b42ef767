package io.secstream.keymanager.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.key.ShortKeys;
import io.secstream.crypto.key.EcElGamalPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.keys.secret.HeldKeys;
import io.secstream.protocol.internal.keys.secret.Pseudonyms;
import io.secstream.protocol.internal.plan.KeyFamily;
import io.secstream.protocol.internal.plan.Scheme;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

/**
 * Stored ciphertexts open only while a secret gives the same keys. The expected values were also
 * computed with another implementation of HKDF, and are the keys of the golden bundles.
 */
class DerivationTest {
  private static final KeyFamily METER = new KeyFamily(Scheme.DET, "readings.meter");
  private static final KeyFamily KW = new KeyFamily(Scheme.PAILLIER, "readings.kw");
  private static final KeyFamily CARRY = new KeyFamily(Scheme.RANDOM, "readings.*");
  private static final ByteString PSEUDONYM =
      ByteString.fromHex("04dff4ecb86ea0674a67b87a3b73fddd");

  private final KeySet keySet =
      new KeySet(
          1, "north", 2, 0, countingFrom(0), (scheme, seed) -> ShortKeys.paillier(seed, 512));

  @Test
  void symmetricKeysArePinned() {
    HeldKeys keys = keySet.forTrustedTier(Set.of(METER, CARRY));

    assertThat(hex(keys.get(METER)))
        .isEqualTo(
            "f9e943e4b0bd7cfda8a67649dc42b58f6dad0b623842911a9f9c27cc6c2e464c"
                + "f933cb6857e6902b003f837179eac1ef1f707ddb88fc4314fafa50175179c65e");
    assertThat(hex(keys.get(CARRY)))
        .isEqualTo("ec41b54e4bddca82c01087d6452c97f2a5d5e3dad2c2e25858d1e5e5feeb06bb");
    assertThat(hex(keySet.forDevice(Set.of(CARRY), PSEUDONYM).get(CARRY)))
        .isEqualTo("0bcd27d5611b0b89539afcdc60292183db2576e6c52268eb7eff47b74931fd1a");
  }

  @Test
  void theKeysOfRekeyedReadingsArePinned() {
    assertThat(hex(keySet.rekeyed().forTrustedTier(Set.of(CARRY)).get(CARRY)))
        .isEqualTo("6043a5ca5f11a3e840487524a64d26f1c7125fd8a691e230b49a5f6729effef8");
  }

  @Test
  void paillierKeyIsPinned() {
    SecretBytes seed =
        SecretBytes.copyOf(
            HexFormat.of()
                .parseHex("ac7f81d975eece83461be5b0588429b6a04f4b5ebf9380b259af630de5ca8efe"));
    PaillierPublicKey key = keySet.forCloud(Set.of(KW), Map.of()).paillierKeys().get(KW);

    assertThat(key).isEqualTo(ShortKeys.paillier(seed, 512).publicKey());
    assertThat(key.modulus().toString(16))
        .isEqualTo(
            "afba53bd47e61caee451bd9ef48f9bf867c54032dd3bc86a4143e248387ebc48"
                + "e1f8ab564cdeb5d1e41eb47a71ccceb259b8d4f04488c4242e00354f66199715");
  }

  @Test
  void saheAndEcElGamalKeysArePinned() {
    KeyFamily sahe = new KeyFamily(Scheme.SAHE, KW.name());
    KeyFamily curve = new KeyFamily(Scheme.EC_ELGAMAL, KW.name());
    byte[] seed =
        HexFormat.of().parseHex("b6cdfc1f94d1ddcfc0f39e9d8773b0efad3a6b2dfed9fec5b9040baa57e84293");

    assertThat(hex(keySet.forTrustedTier(Set.of(sahe)).get(sahe)))
        .isEqualTo("44ca0a5a6ca5b1af983ef3f1be35f1f057da0288335fdd32a725267b511d1781");
    assertThat(hex(keySet.forDevice(Set.of(sahe), PSEUDONYM).get(sahe)))
        .isEqualTo("30cbd2245867a787c98552709d2e0f9bb3034f09a14e3f7bef22415553a6b1a0");
    assertThat(keySet.forCloud(Set.of(sahe, curve), Map.of()).ecElGamalKeys())
        .isEqualTo(Map.of(curve, EcElGamalPrivateKey.derive(SecretBytes.copyOf(seed)).publicKey()));
  }

  @Test
  void pseudonymIsPinned() {
    assertThat(new Pseudonyms(countingFrom(32)).of("home-7").toByteArray())
        .isEqualTo(PSEUDONYM.toByteArray());
  }

  @Property(tries = 100, seed = "5")
  void noTwoFamiliesShareEvenTheStartOfAKey(@ForAll @Size(max = 8) Set<@AlphaChars String> names) {
    Set<KeyFamily> families =
        names.stream()
            .flatMap(
                name ->
                    Stream.of(new KeyFamily(Scheme.DET, name), new KeyFamily(Scheme.RANDOM, name)))
            .collect(Collectors.toSet());

    assertThat(
            keySet.forTrustedTier(families).material().values().stream()
                .map(key -> hex(key).substring(0, 32)))
        .hasSize(2 * names.size())
        .doesNotHaveDuplicates();
  }

  private static SecretBytes countingFrom(int first) {
    byte[] bytes = new byte[32];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (first + i);
    }
    return SecretBytes.copyOf(bytes);
  }

  private static String hex(SecretBytes key) {
    return HexFormat.of().formatHex(key.reveal());
  }
}
