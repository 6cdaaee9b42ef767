package io.secstream.crypto;

import java.util.List;

/** Where big-number arithmetic runs. All back ends give the same answers. */
public enum Backend {
  IFMA,
  GMP,
  BIG_INTEGER;

  /** The fastest back end that this machine can run. */
  public static Backend active() {
    return BIG_INTEGER;
  }

  /** The back ends that this machine can run, fastest first. */
  public static List<Backend> available() {
    return List.of(BIG_INTEGER);
  }

  /** Whether secret exponents cause no secret-dependent branch or memory address. */
  public boolean constantTime() {
    return this != BIG_INTEGER;
  }
}
