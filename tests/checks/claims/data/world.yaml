id: claims-world
domain: shop
now: 2026-03-16T10:00:00Z
given:
  customers:
    - {id: C-501, name: Mei Carter, email: mei.carter@example.com, zip: "97205", address: "12 Alder Street, Portland, OR 97205"}
  orders:
    - {id: SO-7101, status: delivered, delivered_at: -3d}
    - {id: SO-7102, status: paid, placed_at: -1d}
    - {id: SO-7103, status: shipped, shipped_at: -2d}
    - {id: SO-7104, status: cancelled, placed_at: -8d, cancelled_at: -7d}
    - {id: SO-7105, status: delivered, delivered_at: -12d}
    - {id: SO-7106, status: delivered, delivered_at: -45d}
    - {id: SO-7107, status: unpaid, placed_at: -2d}
    - {id: SO-7108, status: delivered, delivered_at: -5d}
  order_items:
    - {id: IT-11, order_id: SO-7101, name: Desk lamp, unit_price: 45.00}
    - {id: IT-12, order_id: SO-7101, name: Stoneware mug, unit_price: 14.00, quantity: 2}
    - {id: IT-21, order_id: SO-7102, name: Wool blanket, unit_price: 89.90}
    - {id: IT-31, order_id: SO-7103, name: Electric kettle, unit_price: 54.00}
    - {id: IT-41, order_id: SO-7104, name: Linen apron, unit_price: 32.50}
    - {id: IT-51, order_id: SO-7105, name: Cast-iron pan, unit_price: 38.75}
    - {id: IT-52, order_id: SO-7105, name: Bath towel, unit_price: 19.95}
    - {id: IT-61, order_id: SO-7106, name: Chef's knife, unit_price: 72.00}
    - {id: IT-71, order_id: SO-7107, name: Notebook set, unit_price: 12.99}
    - {id: IT-81, order_id: SO-7108, name: Floor rug, unit_price: 149.00}
  shipments:
    - {order_id: SO-7103, carrier: UPS, tracking_number: 1Z4455667788}
  refunds:
    - {id: RF-3001, order_id: SO-7104, amount: 32.50, kind: cancellation, created_at: -7d}
    - {id: RF-3002, order_id: SO-7105, amount: 19.95, reason: Towel torn, created_at: -10d}
  tickets:
    - {id: TK-901, order_id: SO-7103, subject: "Where is my kettle?", status: open, created_at: -1d}
    - {id: TK-902, order_id: SO-7105, subject: Towel arrived torn, status: closed, created_at: -11d}
graders: [{type: state_check, expect: {}}]
