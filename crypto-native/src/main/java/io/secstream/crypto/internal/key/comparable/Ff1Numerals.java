package io.secstream.crypto.internal.key.comparable;

import io.secstream.crypto.InvalidKeyMaterialException;
import java.math.BigInteger;
import java.util.Arrays;
import org.bouncycastle.crypto.BlockCipher;
import org.bouncycastle.crypto.CipherParameters;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** Bouncy Castle's FF1 on numerals of one byte each. Thread-safe. */
public final class Ff1Numerals {
  /** The least that NIST allows: smaller domains fall to known attacks on Feistel networks. */
  public static final BigInteger MIN_DOMAIN = BigInteger.valueOf(1_000_000);

  private final KeyParameter key;
  private final int radix;

  public Ff1Numerals(byte[] key, int radix) {
    if (key.length != 16 && key.length != 24 && key.length != 32) {
      throw new InvalidKeyMaterialException("An FF1 key has 16, 24 or 32 bytes, not " + key.length);
    }
    this.key = new KeyParameter(key);
    this.radix = radix;
  }

  public byte[] encrypt(byte[] numerals, byte[] tweak) {
    return run(true, numerals, tweak);
  }

  public byte[] decrypt(byte[] numerals, byte[] tweak) {
    return run(false, numerals, tweak);
  }

  private byte[] run(boolean encrypt, byte[] numerals, byte[] tweak) {
    FPEFF1Engine engine = new FPEFF1Engine(new PlatformAes(new AesBlocks(key.getKey())));
    engine.init(encrypt, new FPEParameters(key, radix, tweak));
    byte[] result = new byte[numerals.length];
    engine.processBlock(numerals, 0, numerals.length, result, 0);
    return result;
  }

  /** Bouncy Castle's own AES indexes tables by secrets; the platform's uses the processor's. */
  private record PlatformAes(AesBlocks aes) implements BlockCipher {
    @Override
    public void init(boolean forEncryption, CipherParameters sameKey) {
      if (!forEncryption) {
        throw new IllegalStateException("FF1 runs AES forwards only");
      }
    }

    @Override
    public String getAlgorithmName() {
      return "AES";
    }

    @Override
    public int getBlockSize() {
      return AesBlocks.BLOCK_BYTES;
    }

    @Override
    public int processBlock(byte[] in, int inOffset, byte[] out, int outOffset) {
      byte[] block = aes.encrypt(Arrays.copyOfRange(in, inOffset, inOffset + getBlockSize()));
      System.arraycopy(block, 0, out, outOffset, block.length);
      return block.length;
    }

    @Override
    public void reset() {}
  }
}
