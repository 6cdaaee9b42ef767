package io.secstream.crypto;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.secstream.crypto.evaluate.PaillierAdder;
import io.secstream.crypto.evaluate.PaillierPublicKey;
import io.secstream.crypto.internal.format.FixedWidth;
import io.secstream.crypto.key.PaillierDecryptor;
import io.secstream.crypto.key.PaillierEncryptor;
import io.secstream.crypto.key.PaillierPrivateKey;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.testing.Run;
import io.secstream.crypto.testing.TestKeys;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Ciphertexts go both ways between us and python-paillier, which also has g = N + 1. */
class PythonPaillierTest {
  private static final Path PYTHON = Path.of("../.venv/bin/python");
  private static final List<BigInteger> VALUES =
      Stream.of(
              BigInteger.valueOf(-99),
              BigInteger.valueOf(9),
              BigInteger.ZERO,
              ONE.shiftLeft(900).negate(),
              ONE.shiftLeft(900))
          .toList();
  private static final BigInteger SUM = BigInteger.valueOf(-90);

  @BeforeAll
  static void findPeer() {
    assumeTrue(Files.isExecutable(PYTHON), "run scripts/install-python-tools first");
  }

  @Test
  void ciphertextsAndSumsGoBothWaysUnderOurKey() throws IOException, InterruptedException {
    PaillierPrivateKey key = TestKeys.ofBits(2048);
    exchange(key, TestKeys.numbersOf(key).p(), TestKeys.numbersOf(key).q());
  }

  @Test
  void ciphertextsAndSumsGoBothWaysUnderTheirKey() throws IOException, InterruptedException {
    List<BigInteger> primes = peer("generate", List.of(BigInteger.valueOf(1024)), List.of());
    BigInteger modulus = primes.get(0).multiply(primes.get(1));
    BigInteger base = peer("encrypt", List.of(modulus), List.of(BigInteger.ZERO)).get(0);
    ByteBuffer stored = ByteBuffer.allocate(4 + 64 + 64 + 256);
    stored.put((byte) 1).put((byte) 'S').putShort((short) 1024);
    primes.forEach(prime -> stored.put(FixedWidth.encode(prime, 64)));
    stored.put(FixedWidth.encode(base, 256));
    exchange(
        PaillierPrivateKey.parse(SecretBytes.copyOf(stored.array())), primes.get(0), primes.get(1));
  }

  private static void exchange(PaillierPrivateKey key, BigInteger p, BigInteger q)
      throws IOException, InterruptedException {
    PaillierPublicKey publicKey = key.publicKey();
    List<BigInteger> modulus = List.of(publicKey.modulus());
    List<BigInteger> theirs = peer("encrypt", modulus, VALUES);
    List<BigInteger> ours =
        new PaillierEncryptor(publicKey).encrypt(VALUES).stream().map(FixedWidth::decode).toList();
    List<BigInteger> mixed =
        Stream.concat(ours.stream().limit(1), theirs.stream().skip(1)).toList();
    List<BigInteger> expected = Stream.concat(VALUES.stream(), Stream.of(SUM)).toList();

    List<byte[]> forUs =
        wire(publicKey, Stream.concat(theirs.stream(), peer("sum", modulus, mixed).stream()));
    List<BigInteger> forThem = new ArrayList<>(ours);
    List<BigInteger> expectedByThem = new ArrayList<>(VALUES);
    for (Backend backend : Backend.available()) {
      assertThat(new PaillierDecryptor(key, backend).decrypt(forUs))
          .as("%s", backend)
          .isEqualTo(expected);
      PaillierAdder.Sum sum = new PaillierAdder(publicKey, backend).newSum();
      wire(publicKey, mixed.stream()).forEach(term -> sum.add(term, 0));
      forThem.add(FixedWidth.decode(sum.read()));
      expectedByThem.add(SUM);
    }
    assertThat(peer("decrypt", List.of(p, q), forThem)).isEqualTo(expectedByThem);
  }

  private static List<byte[]> wire(PaillierPublicKey key, Stream<BigInteger> ciphertexts) {
    return ciphertexts.map(number -> FixedWidth.encode(number, key.ciphertextBytes())).toList();
  }

  private static List<BigInteger> peer(
      String command, List<BigInteger> key, List<BigInteger> numbers)
      throws IOException, InterruptedException {
    List<String> words =
        new ArrayList<>(List.of(PYTHON.toString(), "src/test/python/phe_peer.py", command));
    Stream.concat(key.stream(), numbers.stream()).map(BigInteger::toString).forEach(words::add);
    Run run = Run.of(Map.of(), words.toArray(String[]::new));
    assertThat(run.status()).as(run.output()).isZero();
    return Arrays.stream(run.output().strip().split(" ")).map(BigInteger::new).toList();
  }
}
