package io.secstream.benchmarks.internal.crypto;

import static io.secstream.benchmarks.internal.crypto.MultiplicativeContests.elGamal;
import static io.secstream.benchmarks.internal.crypto.MultiplicativeContests.smhe;

import io.secstream.crypto.Backend;
import io.secstream.crypto.SearchConstruction;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;

/** All that {@code bench crypto} measures in Java, in the order of its report. */
enum Scheme {
  PAILLIER_BASELINE(Backends.NONE, (backend, batch) -> AdditiveContests.textbook(batch)),
  PAILLIER(Backends.EVERY, AdditiveContests::paillier),
  PAILLIER3072(Backends.ACTIVE, AdditiveContests::paillier3072),
  PAILLIER_SUBGROUP(Backends.EVERY, AdditiveContests::subgroup),
  PAILLIER_PACKED(Backends.ACTIVE, AdditiveContests::packed),
  SAHE(Backends.NONE, (backend, batch) -> AdditiveContests.sahe(batch)),
  AES(Backends.NONE, (backend, batch) -> SymmetricContests.aesCall(batch)),
  EC_ELGAMAL(Backends.NONE, (backend, batch) -> AdditiveContests.ecElGamal(batch)),
  ELGAMAL(Backends.EVERY, (backend, batch) -> elGamal(backend).unpacked(batch)),
  ELGAMAL_PACKED(Backends.ACTIVE, (backend, batch) -> elGamal(backend).packed(batch)),
  SMHE(Backends.EVERY, (backend, batch) -> smhe(backend).unpacked(batch)),
  SMHE_PACKED(Backends.ACTIVE, (backend, batch) -> smhe(backend).packed(batch)),
  AES_SIV(Backends.NONE, (backend, batch) -> SymmetricContests.aesSiv(batch)),
  AES_GCM(Backends.NONE, (backend, batch) -> SymmetricContests.aesGcm(batch)),
  FF1_TEXT(Backends.NONE, (backend, batch) -> SymmetricContests.ff1Text(batch)),
  FF1_INTEGER(Backends.NONE, (backend, batch) -> SymmetricContests.ff1Integers(batch)),
  ORE(Backends.NONE, (backend, batch) -> SymmetricContests.ore(batch)),
  OPE(Backends.NONE, (backend, batch) -> SymmetricContests.ope(batch)),
  OPE_CACHED(Backends.NONE, (backend, batch) -> SymmetricContests.cachedOpe(batch)),
  SWP_A(Backends.NONE, (backend, batch) -> SymmetricContests.swp(SearchConstruction.A, batch)),
  SWP_B(Backends.NONE, (backend, batch) -> SymmetricContests.swp(SearchConstruction.B, batch)),
  SWP_C(Backends.NONE, (backend, batch) -> SymmetricContests.swp(SearchConstruction.C, batch)),
  SWP_D(Backends.NONE, (backend, batch) -> SymmetricContests.swp(SearchConstruction.D, batch));

  private enum Backends {
    NONE,
    ACTIVE,
    EVERY
  }

  private final Backends backends;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a function without state.
  private final BiFunction<Backend, Integer, Contest> preparation;

  Scheme(Backends backends, BiFunction<Backend, Integer, Contest> preparation) {
    this.backends = backends;
    this.preparation = preparation;
  }

  /** A scheme that uses no back end is measured once, and ignores the one that it is given. */
  List<Backend> backends() {
    return backends == Backends.EVERY ? Backend.available() : List.of(Backend.active());
  }

  Contest prepare(Backend backend, int batch) {
    return preparation.apply(backend, batch);
  }

  String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** As in paillier_add_gmp, paillier_add_baseline and sahe_add. */
  String figureName(String operation, Backend backend) {
    if (this == PAILLIER_BASELINE) {
      return "paillier_" + operation + "_baseline";
    }
    return id() + "_" + operation + (backends == Backends.NONE ? "" : "_" + backend.id());
  }
}
