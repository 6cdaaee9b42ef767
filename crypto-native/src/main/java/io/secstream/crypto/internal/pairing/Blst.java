package io.secstream.crypto.internal.pairing;

import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import io.secstream.crypto.internal.loader.NativeLibraries;

/**
 * The C functions of blst, from the library that jblst ships, whose own Java API cannot compute in
 * the target group. Points and field elements are arrays of blst's own limbs. JNA copies each
 * array, so none may be both read and written by one call. A C {@code bool} is a byte.
 */
final class Blst {
  static {
    NativeLibraries.bind(Blst.class, resource());
  }

  private Blst() {}

  static native byte blst_scalar_from_be_bytes(byte[] scalar, byte[] bytes, long length);

  static native void blst_bendian_from_scalar(byte[] bytes, byte[] scalar);

  static native byte blst_sk_add_n_check(byte[] sum, byte[] left, byte[] right);

  static native byte blst_sk_sub_n_check(byte[] difference, byte[] left, byte[] right);

  static native byte blst_sk_mul_n_check(byte[] product, byte[] left, byte[] right);

  static native void blst_sk_inverse(byte[] inverse, byte[] scalar);

  static native Pointer blst_p1_generator();

  static native void blst_p1_add_or_double(long[] sum, long[] left, long[] right);

  static native void blst_p1_cneg(long[] point, int negate);

  static native void blst_p1_mult(long[] product, long[] point, byte[] scalar, long bits);

  static native byte blst_p1_is_inf(long[] point);

  static native byte blst_p1_in_g1(long[] point);

  static native void blst_p1_to_affine(long[] affine, long[] point);

  static native void blst_p1_from_affine(long[] point, long[] affine);

  static native void blst_p1_compress(byte[] bytes, long[] point);

  static native int blst_p1_uncompress(long[] affine, byte[] bytes);

  static native Pointer blst_p2_generator();

  static native void blst_p2_mult(long[] product, long[] point, byte[] scalar, long bits);

  static native byte blst_p2_is_inf(long[] point);

  static native byte blst_p2_in_g2(long[] point);

  static native void blst_p2_to_affine(long[] affine, long[] point);

  static native void blst_p2_from_affine(long[] point, long[] affine);

  static native void blst_p2_compress(byte[] bytes, long[] point);

  static native int blst_p2_uncompress(long[] affine, byte[] bytes);

  static native void blst_miller_loop(long[] result, long[] affine2, long[] affine1);

  static native void blst_final_exp(long[] result, long[] element);

  static native Pointer blst_fp12_one();

  static native void blst_fp12_mul(long[] product, long[] left, long[] right);

  static native void blst_fp12_cyclotomic_sqr(long[] square, long[] element);

  static native void blst_fp12_conjugate(long[] element);

  static native void blst_fp12_inverse(long[] inverse, long[] element);

  static native byte blst_fp12_in_group(long[] element);

  static native void blst_fp_add(long[] sum, long[] left, long[] right);

  static native void blst_fp_from_bendian(long[] element, byte[] bytes);

  static native void blst_bendian_from_fp(byte[] bytes, long[] element);

  private static String resource() {
    String processor = Platform.isARM() ? "aarch64" : Platform.isMac() ? "x86_64" : "amd64";
    return "/supranational/blst/%s/%s/%s"
        .formatted(Platform.isMac() ? "Mac" : "Linux", processor, System.mapLibraryName("blst"));
  }
}
