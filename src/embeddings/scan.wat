;; Cosines of one query with consecutive rows, sixteen values a step. The layout of a row is in vectors.ts.
(module
  (memory (export "memory") 1)
  ;; The query is at address 0: $width 16-bit values, of length 1 / $queryScale. One 32-bit float a row goes to $out.
  (func (export "scan") (param $row i32) (param $count i32) (param $width i32) (param $queryScale f32) (param $out i32)
    (local $query i32) (local $rowEnd i32) (local $values v128) (local $sums v128)
    (block $done
      (loop $rows
        (br_if $done (i32.eqz (local.get $count)))
        (local.set $query (i32.const 0))
        (local.set $sums (v128.const i32x4 0 0 0 0))
        (local.set $rowEnd (i32.add (local.get $row) (local.get $width)))
        (loop $steps
          (local.set $values (v128.load (local.get $row)))
          (local.set $sums
            (i32x4.add (local.get $sums)
              (i32x4.add
                (i32x4.dot_i16x8_s (i16x8.extend_low_i8x16_s (local.get $values)) (v128.load (local.get $query)))
                (i32x4.dot_i16x8_s (i16x8.extend_high_i8x16_s (local.get $values)) (v128.load offset=16 (local.get $query))))))
          (local.set $query (i32.add (local.get $query) (i32.const 32)))
          (br_if $steps (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 16))) (local.get $rowEnd))))
        (f32.store (local.get $out)
          (f32.mul
            (f32.mul (f32.load (local.get $row)) (local.get $queryScale))
            (f32.convert_i32_s
              (i32.add
                (i32.add (i32x4.extract_lane 0 (local.get $sums)) (i32x4.extract_lane 1 (local.get $sums)))
                (i32.add (i32x4.extract_lane 2 (local.get $sums)) (i32x4.extract_lane 3 (local.get $sums)))))))
        (local.set $row (i32.add (local.get $row) (i32.const 4)))
        (local.set $out (i32.add (local.get $out) (i32.const 4)))
        (local.set $count (i32.sub (local.get $count) (i32.const 1)))
        (br $rows)))))
