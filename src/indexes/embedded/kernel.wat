;; The inner loop of the vector scan. `Kernel` in kernel.ts says what `dots` takes and gives.
;; `npm run build` assembles this file into kernel-wasm.ts.
(module
  (import "env" "memory" (memory 0))

  (func (export "dots")
    (param $slots i32) (param $slotsEnd i32) (param $query i32) (param $stride i32) (param $out i32)
    (local $row i32) (local $end i32) (local $at i32) (local $sum v128)

    (loop $eachRow
      (local.set $row (i32.mul (i32.load16_u align=1 (local.get $slots)) (local.get $stride)))
      (local.set $end (i32.add (local.get $row) (local.get $stride)))
      (local.set $at (local.get $query))
      (local.set $sum (i32x4.splat (i32.const 0)))

      ;; A step takes 32 dimensions (STEP_BYTES), in four groups of eight. Each group of the
      ;; row is widened from int8 to int16, and multiplied with the same group of the query.
      (loop $eachStep
        (local.get $sum)
        (i32x4.dot_i16x8_s
          (v128.load8x8_s offset=0 align=1 (local.get $row))
          (v128.load offset=0 align=1 (local.get $at)))
        (i32x4.add (i32x4.dot_i16x8_s
          (v128.load8x8_s offset=8 align=1 (local.get $row))
          (v128.load offset=16 align=1 (local.get $at))))
        (i32x4.add (i32x4.dot_i16x8_s
          (v128.load8x8_s offset=16 align=1 (local.get $row))
          (v128.load offset=32 align=1 (local.get $at))))
        (i32x4.add (i32x4.dot_i16x8_s
          (v128.load8x8_s offset=24 align=1 (local.get $row))
          (v128.load offset=48 align=1 (local.get $at))))
        (local.set $sum (i32x4.add))

        (local.set $row (i32.add (local.get $row) (i32.const 32)))
        (local.set $at (i32.add (local.get $at) (i32.const 64)))
        (br_if $eachStep (i32.lt_u (local.get $row) (local.get $end))))

      ;; The row's dot product is the sum of the four lanes.
      (local.get $out)
      (i32x4.extract_lane 0 (local.get $sum))
      (i32.add (i32x4.extract_lane 1 (local.get $sum)))
      (i32.add (i32x4.extract_lane 2 (local.get $sum)))
      (i32.add (i32x4.extract_lane 3 (local.get $sum)))
      (i32.store align=1)

      (local.set $slots (i32.add (local.get $slots) (i32.const 2)))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (br_if $eachRow (i32.lt_u (local.get $slots) (local.get $slotsEnd))))))
